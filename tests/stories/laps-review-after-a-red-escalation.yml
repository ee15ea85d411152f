name: Asking for review while the check is still red hands back without a charge
policy: {max_laps: 1}
steps:
  - open: {files: {a.py: "x = 1\n"}}
  - check: {conclusion: failure, details: "test_total expected 3"}
  - expect: {stage: hitl}
  - label: {by: maintainer, add: [hydraflow-review], remove: [hydraflow-hitl]}
  - expect: {stage: ready, check: failure, laps: 1, laps_left: 1, escalations: 0, handoffs: 1}
  - comment: {by: maintainer, body: "/lapgate approve"}
  - expect: {check: failure}
