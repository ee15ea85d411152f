name: Moves that no webhook announced are judged as if each had been
steps:
  - webhooks: dropped
  - issue: {labels: [hydraflow-find]}
  - label: {target: issue, by: "claude[bot]", add: [hydraflow-ready], remove: [hydraflow-find]}
  - wait: 5m
  - expect: {target: issue, stage: find}
