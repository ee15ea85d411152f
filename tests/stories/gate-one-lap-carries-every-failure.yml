name: Red is decided once all checks have ended, and a request for changes at once
models: ["openai:gpt-sim"]
steps:
  - open: {files: {a.py: "x = 1\n"}}
  - check: {name: lint, conclusion: pending}
  - check: {name: test, conclusion: failure, details: "test_total expected 3"}
  - expect: {check: pending, laps: 0, handoffs: 0}
  - check: {name: lint, conclusion: timed_out, details: "lint ran out of time"}
  - expect: {check: failure, laps: 1, handoffs: 1, says: ["expected 3", "ran out of time"]}
  - push: {files: {a.py: "x = 2\n"}}
  - check: {conclusion: pending}
  - review: {by: maintainer, state: changes_requested, body: "Wrong approach."}
  - expect: {check: failure, laps: 2, handoffs: 2}
  - check: {}
  - expect: {stage: ready, laps: 2, handoffs: 2, seat_runs: {correctness: 0}}
