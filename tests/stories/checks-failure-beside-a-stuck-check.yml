name: Approving stuck checks does not pass the one that failed beside them
policy: {wait: {checks: 5m}}
steps:
  - open: {files: {a.py: "x = 1\n"}}
  - check: {name: stuck, conclusion: pending}
  - check: {name: test, conclusion: failure}
  - wait: 5m
  - comment: {body: /lapgate approve}
  - expect: {converged: false}
