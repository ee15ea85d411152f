name: Only a maintainer takes a pull request out of hitl, and moving the label is an answer
policy: {max_laps: 1, agents: [maintainer3]}
steps:
  - open: {files: {a.py: "x = 1\n"}, labels: [bug]}
  - check: {conclusion: failure}
  - expect: {stage: hitl, labels: [human-required, bug], laps_left: 0, handoffs: 0}
  - label: {by: "claude[bot]", add: [hydraflow-review], remove: [hydraflow-hitl, human-required]}
  - label: {by: outsider, add: [hydraflow-ready]}
  - label: {by: maintainer3, add: [hydraflow-ready], remove: [hydraflow-hitl]}
  - label: {by: maintainer, add: [hydraflow-fixed], remove: [hydraflow-hitl]}
  - label: {by: maintainer, remove: [hydraflow-hitl]}
  - expect: {stage: hitl, labels: [human-required, bug], check: action_required, escalations: 1, laps_left: 0}
  - label: {by: maintainer, add: [hydraflow-ready], remove: [hydraflow-hitl]}
  - expect: {stage: ready, labels: [bug], check: failure, escalations: 0, laps_left: 1, handoffs: 1}
