name: An unlisted bot that is seen running is waited for, but not for ever
models: ["openai:gpt-sim"]
policy: {wait: {seat: 10m}}
steps:
  - open: {files: {a.py: "x = 1\n"}}
  - check: {name: Cursor Bugbot, conclusion: pending}
  - check: {}
  - expect: {check: pending}
  - wait: 35m
  - expect: {check: success, escalations: 0}
