name: Approve stands in for reviewers and absent checks on one revision, never for a red check
policy: {wait: {checks: 5m}}
steps:
  - open: {files: {auth/a.py: "x = 1\n"}}
  - wait: 5m
  - expect: {stage: hitl, reason: checks_missing}
  - comment: {target: escalation, body: /lapgate approve No CI here.}
  - expect: {stage: review, check: success, escalations: 0}
  - check: {conclusion: failure}
  - expect: {stage: ready, check: failure, converged: false}
  - push: {files: {auth/a.py: "x = 2\n"}}
  - check: {conclusion: failure}
  - comment: {by: admin, body: /lapgate approve}
  - expect: {stage: ready, check: failure}
  - check: {}
  - expect: {stage: review, check: pending}
  - comment: {body: /lapgate approve}
  - rebase: {files: {other.py: "y = 1\n"}}
  - expect: {check: pending}
  - check: {}
  - expect: {check: success}
  - review: {by: maintainer2, state: changes_requested, body: This leaks the token.}
  - expect: {check: failure}
