name: An optional seat that an outage skipped is tried again while the quorum lacks it
models: ["openai:gpt-sim"]
policy: {seats: [{id: extra, model: "openai:gpt-sim", optional: true}]}
steps:
  - answer: {seat: extra, with: unavailable}
  - open: {files: {a.py: "x = 1\n"}}
  - check: {}
  - expect: {check: pending, paused: false}
  - answer: {seat: extra, with: pass}
  - wait: 5m
  - expect: {check: success, seat_runs: {extra: 1}}
