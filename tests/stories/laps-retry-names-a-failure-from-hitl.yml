name: The hand-off of a retry holds the failure of a revision that was pushed in hitl
policy: {max_laps: 1}
steps:
  - open: {files: {a.py: "x = 1\n"}}
  - check: {conclusion: failure}
  - push: {files: {a.py: "x = 2\n"}}
  - check: {conclusion: failure, details: "test_total expected 3"}
  - comment: {by: maintainer, body: "/lapgate retry"}
  - expect: {stage: ready, laps_left: 1, handoffs: 1, says: ["test_total expected 3"]}
