name: A pass given for a failed seat says degraded, and carries none of the void findings
models: ["openai:gpt-sim"]
policy: {on_seat_failure: approve}
steps:
  - answer: {seat: correctness, with: wrong_digest, findings: [{path: a.py, line: 1, text: "From a void answer."}]}
  - open: {files: {a.py: "x = 1\n"}}
  - check: {}
  - expect: {check: success, says: [degraded], never_says: ["From a void answer."], seat_runs: {correctness: 3}}
