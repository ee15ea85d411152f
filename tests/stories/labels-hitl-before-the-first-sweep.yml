name: An agent cannot take off a hitl label that we had not yet seen
steps:
  - webhooks: dropped
  - open: {files: {a.py: "x = 1\n"}}
  - label: {by: maintainer, add: [hydraflow-hitl]}
  - label: {by: "claude[bot]", remove: [hydraflow-hitl]}
  - wait: 5m
  - expect: {stage: hitl, reason: requested}
