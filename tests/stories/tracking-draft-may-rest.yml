name: A draft that was never handed off rests in ready
policy: {wait: {repair: 5m, checks: 5m}}
models: ["openai:gpt-sim"]
steps:
  - open: {draft: true, files: {a.py: "x = 1\n"}}
  - check: {conclusion: failure}
  - push: {files: {a.py: "x = 2\n"}}
  - check: {}
  - label: {by: "claude[bot]", add: [hydraflow-review]}
  - review: {state: approved}
  - wait: 10m
  - expect: {stage: ready, check: pending, laps: 0, handoffs: 0, escalations: 0, seat_runs: {correctness: 0}}
