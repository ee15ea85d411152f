name: A claim made in one stage does not hold the next
steps:
  - open: {files: {a.py: "x = 1\n"}, labels: [hydraflow-in-progress]}
  - check: {conclusion: failure}
  - expect: {laps: 0, check: pending, labels: [hydraflow-in-progress]}
  - label: {add: [hydraflow-hitl]}
  - comment: {body: /lapgate retry}
  - push: {files: {a.py: "x = 2\n"}}
  - expect: {stage: review}
