name: An approval stands in for a seat whose failure became a veto
models: ["openai:gpt-sim"]
policy: {on_seat_failure: veto, limits: {retries: 0}}
steps:
  - answer: {seat: correctness, with: malformed}
  - open: {files: {a.py: "x = 1\n"}}
  - check: {}
  - expect: {stage: ready, check: failure}
  - comment: {body: /lapgate approve}
  - expect: {check: success}
