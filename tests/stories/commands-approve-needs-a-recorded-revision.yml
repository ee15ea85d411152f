name: Approve does not cover a push that nobody had recorded
steps:
  - open: {files: {a.py: "x = 1\n"}}
  - webhooks: dropped
  - push: {files: {a.py: "x = 2\n"}}
  - webhooks: normal
  - comment: {body: /lapgate approve}
  - check: {}
  - wait: 6m
  - expect: {check: pending, converged: false}
  - webhooks: dropped
  - open: {files: {b.py: "x = 1\n"}}
  - webhooks: normal
  - comment: {body: /lapgate approve}
  - expect: {check: pending, says: [had not yet seen this revision]}
