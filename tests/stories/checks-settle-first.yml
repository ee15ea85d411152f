name: With none required, a quick green check waits for slower ones to start
policy: {wait: {settle: 3m}}
steps:
  - open: {files: {a.py: "x = 1\n"}}
  - wait: 4m
  - check: {name: lint}
  - review: {state: approved}
  - expect: {check: pending}
  - check: {name: test}
  - wait: 1m
  - expect: {check: success}
