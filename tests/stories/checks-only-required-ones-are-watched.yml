name: Where checks are named as required, the others count for nothing
policy: {checks: {required: [test, build]}}
models: ["openai:gpt-sim"]
steps:
  - open: {files: {a.py: "x = 1\n"}}
  - check: {name: lint, conclusion: failure}
  - check: {name: test}
  - wait: 12m
  - expect: {stage: review, check: pending, laps: 0, says: [build], seat_runs: {correctness: 0}}
  - check: {name: build}
  - expect: {check: success}
