name: A bot's finding before CI ends waits for it, and once waived that bot has passed
policy:
  seats: [{id: rabbit, bot: coderabbit}]
steps:
  - open: {files: {a.py: "x = 1\n"}}
  - review:
      by: "coderabbitai[bot]"
      state: commented
      comments: [{path: a.py, line: 1, body: "_⚠️ Potential issue_ | _🟠 Major_\n\n**The loop is quadratic.**"}]
  - expect: {check: pending, laps: 0}
  - check: {}
  - expect: {check: failure, laps: 1, findings: 1}
  - comment: {by: maintainer, body: "/lapgate waive F1"}
  - expect: {check: success}
