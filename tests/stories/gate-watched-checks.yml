name: Only required checks are watched, and not_needed_for never excuses a red one
models: ["openai:gpt-sim"]
policy: {checks: {required: [test], not_needed_for: ["docs/**"]}}
steps:
  - open: {files: {docs/a.md: "Hello.\n"}}
  - wait: 2m
  - expect: {check: success}
  - check: {conclusion: failure}
  - expect: {check: failure}
  - push: {files: {a.py: "x = 1\n"}}
  - check: {name: lint}
  - wait: 2m
  - expect: {check: pending, seat_runs: {correctness: 1}}
  - check: {name: coverage, conclusion: failure}
  - check: {}
  - expect: {check: success}
