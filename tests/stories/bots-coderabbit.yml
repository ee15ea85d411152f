name: CodeRabbit's green check is no pass, its severities are mapped, and a review of lesser findings passes
policy:
  seats: [{id: rabbit, bot: coderabbit, block_on: critical}]
steps:
  - open: {files: {a.py: {lines: 30}}}
  - check: {}
  - check: {name: CodeRabbit}
  - comment: {by: &rabbit "coderabbitai[bot]", body: "Here is a poem about your change."}
  - expect: {check: pending, paused: false}
  - comment: {by: *rabbit, body: "<!-- This is an auto-generated comment: rate limited by coderabbit.ai -->\nReview limit reached"}
  - expect: {check: pending, paused: true}
  - review:
      by: *rabbit
      state: commented
      body: "**Actionable comments posted: 2**"
      comments:
        - {path: a.py, line: 1, body: "_⚠️ Potential issue_ | _🔴 Critical_\n\n**The key is printed.**\n\n<details><summary>Prompt for AI agents</summary>boilerplate</details>"}
        - {path: a.py, line: 20, body: "_⚠️ Potential issue_ | _🟠 Major_\n\n**The loop is quadratic.**"}
  - expect: {check: failure, paused: false, findings: 1, never_says: [boilerplate]}
  - push: {files: {a.py: {lines: 31}}}
  - check: {}
  - review:
      by: *rabbit
      state: commented
      body: "**Actionable comments posted: 1**"
      comments: [{path: a.py, line: 20, body: "_⚠️ Potential issue_ | _🟠 Major_\n\n**The loop is quadratic.**"}]
  - expect: {check: success, findings: 0}
