name: Seats wait until the head has been quiet, though the required checks have passed
models: ["openai:gpt-sim"]
policy: {wait: {settle: 5m}, checks: {required: [test]}}
steps:
  - open: {files: {a.py: "x = 1\n"}}
  - check: {}
  - push: {files: {a.py: "x = 2\n"}}
  - check: {}
  - expect: {check: pending, seat_runs: {correctness: 0}}
  - wait: 5m
  - expect: {check: success, laps: 1, seat_runs: {correctness: 1}}
