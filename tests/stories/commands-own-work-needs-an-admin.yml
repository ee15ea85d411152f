name: An author approves, waives or releases their own pull request only as an admin
steps:
  - open: {by: maintainer, files: {a.py: "x = 1\n"}, labels: [hydraflow-review]}
  - check: {}
  - review: {by: maintainer2, state: changes_requested, body: This needs a test.}
  - comment: {by: maintainer, body: "/lapgate approve\n/lapgate waive F1\n/lapgate release"}
  - expect: {stage: ready, check: failure, findings: 1}
  - push: {by: maintainer3, files: {a.py: "x = 2\n"}}
  - check: {}
  - comment: {by: maintainer3, body: /lapgate approve}
  - expect: {check: pending}
  - open: {by: admin, files: {b.py: "x = 1\n"}, labels: [hydraflow-review]}
  - check: {}
  - comment: {by: admin, body: /lapgate approve}
  - expect: {check: success}
