name: A rebase that changes a hunk's context is a new revision
files: {a.py: "a\nb\nc\nd\ne\n"}
steps:
  - open: {files: {a.py: "a\nb\nc\nd\nE\n"}}
  - check: {}
  - review: {by: maintainer, state: approved}
  - expect: {check: success}
  - rebase: {files: {a.py: "a\nB\nc\nd\ne\n"}}
  - check: {}
  - expect: {check: pending, verdict: null}
