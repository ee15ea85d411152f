name: Going back to a diff that a person rejected escalates at the push, even after a rebase
steps:
  - open: {files: {a.py: "x = 1\n"}}
  - review: {by: maintainer, state: changes_requested, body: "One is wrong."}
  - push: {files: {a.py: "x = 2\n"}}
  - rebase: {files: {other.py: "y = 1\n"}}
  - push: {files: {a.py: "x = 1\n"}}
  - expect: {stage: hitl, reason: reverted, verdict: ESCALATE, laps: 2, handoffs: 1}
  - expect: {says: [The diffs that alternate, "+x = 1", "+x = 2"]}
  - comment: {by: maintainer, body: "/lapgate waive F1"}
  - check: {}
  - expect: {stage: review, check: success, escalations: 0}
  - push: {files: {a.py: "x = 3\n"}}
  - review: {by: maintainer, state: changes_requested, body: "Prefer an even number."}
  - push: {files: {a.py: "x = 4\n"}}
  - comment: {by: maintainer, body: "/lapgate waive F2"}
  - push: {files: {a.py: "x = 3\n"}}
  - expect: {stage: review, escalations: 0}
