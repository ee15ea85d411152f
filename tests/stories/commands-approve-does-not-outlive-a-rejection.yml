name: An approval does not outlive a later rejection of that diff
steps:
  - open: {files: {a.py: "x = 1\n"}}
  - check: {}
  - comment: {body: /lapgate approve}
  - review: {by: maintainer2, state: changes_requested, body: This leaks the token.}
  - push: {files: {a.py: "x = 2\n"}}
  - review: {by: maintainer2, state: approved}
  - push: {files: {a.py: "x = 1\n"}}
  - check: {}
  - expect: {check: action_required, stage: hitl, reason: reverted}
