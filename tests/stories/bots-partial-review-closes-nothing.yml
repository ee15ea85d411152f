name: A partial review closes no finding in a file that has not changed
models: ["openai:gpt-sim"]
steps:
  - open: {files: {a.py: "drop(table)\n"}}
  - review:
      by: &copilot "copilot-pull-request-reviewer[bot]"
      state: commented
      comments: [{path: a.py, line: 1, body: '<img alt="High severity"> The orders table is dropped.'}]
  - check: {}
  - expect: {check: failure, findings: 1}
  - push: {files: {b.py: "y = 1\n"}}
  - check: {}
  - review: {by: *copilot, state: commented, body: "Copilot reviewed 1 out of 2 changed files in this pull request and generated no comments."}
  - expect: {check: pending, findings: 1}
