name: An agent cannot answer a maintainer's hitl label by opening another pull request
steps:
  - issue: {labels: [hydraflow-ready]}
  - open: {closes: true, files: {a.py: "x = 1\n"}}
  - label: {by: maintainer, add: [hydraflow-hitl]}
  - close: {by: "claude[bot]"}
  - open: {closes: true, files: {a.py: "x = 2\n"}}
  - expect: {stage: hitl, reason: requested, escalations: 1}
  - comment: {body: /lapgate review}
  - expect: {stage: review, escalations: 0}
