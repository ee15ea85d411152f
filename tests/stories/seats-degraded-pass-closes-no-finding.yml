name: A pass given for a failed seat does not close what that seat found before
models: ["openai:gpt-sim"]
policy: {on_seat_failure: approve}
steps:
  - answer: {seat: correctness, with: findings, findings: [{path: a.py, line: 1, text: "The lock is never released."}]}
  - open: {files: {a.py: "lock()\n"}}
  - check: {}
  - answer: {seat: correctness, with: malformed}
  - push: {files: {b.py: "x = 1\n"}}
  - check: {}
  - expect: {check: pending, findings: 1, laps: 1}
