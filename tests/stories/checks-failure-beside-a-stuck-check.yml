name: Approve passes only checks that are overdue on that commit, and not one that failed beside them
policy: {wait: {checks: 5m}}
steps:
  - open: {files: {a.py: "x = 1\n"}}
  - check: {name: stuck, conclusion: pending}
  - check: {name: test}
  - comment: {body: /lapgate approve}
  - expect: {check: pending}
  - wait: 2m
  - comment: {body: /lapgate approve}
  - expect: {check: success}
  - rebase: {files: {b.py: "y = 1\n"}}
  - check: {name: stuck, conclusion: pending}
  - check: {name: test}
  - comment: {body: /lapgate help}
  - expect: {check: pending}
  - check: {name: test, conclusion: failure}
  - wait: 2m
  - comment: {body: /lapgate approve}
  - expect: {check: failure, converged: false}
