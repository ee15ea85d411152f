name: An unlisted bot blocks only with a marked finding, which closes when its file changes
models: ["openai:gpt-sim"]
steps:
  - open: {files: {a.py: "x = 1\n", b.py: "y = 1\n"}}
  - check: {}
  - comment: {by: "chatgpt-codex-connector[bot]", body: "Codex usage limits were reached."}
  - review: {by: "copilot-pull-request-reviewer[bot]", state: commented, comments: [{path: b.py, line: 1, body: "Consider a constant."}]}
  - expect: {check: success, paused: false, findings: 0}
  - review:
      by: "chatgpt-codex-connector[bot]"
      state: commented
      body: "### 💡 Codex Review\n\n**Reviewed commit:** `$HEAD`"
      comments: [{path: a.py, line: 1, body: "**![P0 Badge](https://example.invalid/p0) Data is lost**\n\nThe table is dropped."}]
  - expect: {check: failure, laps: 1, findings: 1}
  - push: {files: {b.py: "y = 2\n"}}
  - check: {}
  - expect: {check: pending, stage: review, laps: 1, findings: 1}
  - push: {files: {a.py: "x = 2\n"}}
  - check: {}
  - expect: {check: success, findings: 0}
