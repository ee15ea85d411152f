name: Copilot's unsure, partial and failed reviews do not pass, and its clean one does
policy:
  seats: [{id: copilot, bot: copilot}]
steps:
  - open: {files: {a.py: "x = 1\n", b.py: "y = 1\n"}}
  - check: {}
  - review: {by: &copilot "copilot-pull-request-reviewer[bot]", state: commented, body: "Copilot encountered an error and was unable to review this pull request."}
  - expect: {check: pending, paused: true, laps: 0}
  - review: {by: *copilot, state: commented, body: "Copilot reviewed 1 out of 2 changed files in this pull request and generated no comments."}
  - expect: {check: pending, laps: 0}
  - push: {files: {a.py: "x = 2\n"}}
  - check: {}
  - review: {by: *copilot, state: commented, body: "<!-- ccr-overview-v2 -->\n### 🔵 Needs a closer look\n\n**Findings:** None"}
  - expect: {check: pending, laps: 0}
  - push: {files: {a.py: "x = 3\n"}}
  - check: {}
  - review:
      by: *copilot
      state: commented
      body: "Copilot reviewed 2 out of 2 changed files in this pull request and generated 1 comment."
      comments: [{path: a.py, line: 1, body: "Three is out of range."}]
  - expect: {check: failure, findings: 1}
  - push: {files: {a.py: "x = 4\n"}}
  - check: {}
  - review: {by: *copilot, state: commented, body: "<!-- ccr-overview-v2 -->\n### 🟢 Approval recommended\n\n**Findings:** None"}
  - expect: {check: success, findings: 0}
