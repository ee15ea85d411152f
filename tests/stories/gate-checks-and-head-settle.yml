name: Seats wait until the head and the checks have been quiet
models: ["openai:gpt-sim"]
policy: {wait: {settle: 5m}}
steps:
  - open: {files: {a.py: "x = 1\n"}}
  - check: {}
  - push: {files: {a.py: "x = 2\n"}}
  - check: {}
  - expect: {check: pending, seat_runs: {correctness: 0}}
  - wait: 5m
  - expect: {check: success, laps: 1, seat_runs: {correctness: 1}}
