name: A pull request that changes no file still needs its quorum
steps:
  - open: {}
  - check: {}
  - expect: {check: pending}
  - review: {state: approved}
  - expect: {check: success}
