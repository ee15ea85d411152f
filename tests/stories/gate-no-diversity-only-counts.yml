name: With diversity off two passes of one model make a quorum
models: ["openai:gpt-sim", "anthropic:claude-sim"]
policy:
  diversity: none
  seats:
    - {id: one, model: "openai:gpt-sim"}
    - {id: two, model: "openai:gpt-sim", lens: security}
    - {id: other, model: "anthropic:claude-sim", optional: true}
steps:
  - answer: {seat: other, with: malformed}
  - open: {files: {a.py: {lines: 250}}}
  - check: {}
  - expect: {check: success, paused: false, seat_runs: {other: 3}}
