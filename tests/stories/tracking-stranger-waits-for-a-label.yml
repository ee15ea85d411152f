name: A stranger who closes a tracked issue spends nothing, and does not wait for ever
policy: {wait: {people: 15m}}
models: ["openai:gpt-sim"]
steps:
  - open: {by: outsider, files: {b.py: "x = 1\n"}}
  - check: {}
  - label: {by: maintainer, add: [hydraflow-review]}
  - expect: {check: success, seat_runs: {correctness: 1}}
  - issue: {labels: [hydraflow-ready]}
  - open: {by: outsider, closes: true, files: {a.py: "x = 1\n"}, labels: [hydraflow-review]}
  - check: {}
  - expect: {stage: review, check: pending, seat_runs: {correctness: 1}}
  - wait: 16m
  - expect: {stage: hitl, escalations: 1, seat_runs: {correctness: 1}}
