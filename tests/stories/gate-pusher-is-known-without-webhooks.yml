name: With no webhooks a pusher is still no pass, and an unseen approval stays with its revision
steps:
  - open: {files: {a.py: "x = 1\n"}}
  - webhooks: dropped
  - review: {by: maintainer2, state: approved}
  - push: {by: maintainer, files: {a.py: "x = 2\n"}}
  - check: {}
  - review: {by: maintainer, state: approved}
  - wait: 11m
  - expect: {check: pending}
  - review: {by: maintainer2, state: approved}
  - wait: 11m
  - expect: {check: success}
