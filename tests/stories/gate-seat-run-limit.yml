name: The limit on seat runs escalates before it is passed, and an answer renews it
models: ["openai:gpt-sim"]
policy: {limits: {seat_runs: 2}}
steps:
  - open: {files: {a.py: "x = 1\n"}}
  - check: {}
  - push: {files: {a.py: "x = 2\n"}}
  - check: {}
  - expect: {check: success}
  - push: {files: {a.py: "x = 3\n"}}
  - check: {}
  - expect: {stage: hitl, reason: spend_limit, seat_runs: {correctness: 2}}
  - comment: {by: maintainer, body: "/lapgate review", target: escalation}
  - expect: {check: success, escalations: 0, seat_runs: {correctness: 3}}
