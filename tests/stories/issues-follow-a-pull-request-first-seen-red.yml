name: An issue follows its pull request to review though the sweep first finds that one failing
steps:
  - issue: {labels: [hydraflow-ready]}
  - webhooks: dropped
  - open: {closes: true, files: {a.py: "x = 1\n"}}
  - check: {conclusion: failure}
  - wait: 10m
  - expect: {stage: ready, handoffs: 1}
  - expect: {target: issue, stage: review}
