name: Under another prefix the default labels are somebody else's
policy: {labels: {prefix: gate}}
steps:
  - open: {by: maintainer, files: {a.py: "x = 1\n"}, labels: [hydraflow-review]}
  - expect: {stage: null, check: neutral}
  - label: {add: [Gate-Review, hydraflow-hitl]}
  - check: {conclusion: failure}
  - expect: {stage: ready, labels: [gate-ready, hydraflow-review, hydraflow-hitl], escalations: 0}
