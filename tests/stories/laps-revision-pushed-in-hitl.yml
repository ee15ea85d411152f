name: A failure that stands when a maintainer answers is not charged, though it came in hitl
policy: {max_laps: 1}
steps:
  - open: {files: {a.py: "x = 1\n"}}
  - check: {conclusion: failure}
  - push: {files: {a.py: "x = 2\n"}}
  - check: {conclusion: failure, details: "test_total expected 3"}
  - comment: {by: maintainer, body: "/lapgate review"}
  - expect: {stage: ready, laps_left: 1, escalations: 0, says: ["test_total expected 3"]}
