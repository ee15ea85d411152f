name: A bot's finding on a commit that was never seen holds the gate, as it would have with webhooks
models: ["openai:gpt-sim"]
steps:
  - webhooks: dropped
  - open: {files: {a.py: "drop(table)\n"}}
  - review:
      by: "chatgpt-codex-connector[bot]"
      state: commented
      body: "### 💡 Codex Review\n\n**Reviewed commit:** `$HEAD`"
      comments: [{path: a.py, line: 1, body: "**![P0 Badge](https://example.invalid/p0) The orders table is dropped**"}]
  - push: {files: {b.py: "y = 1\n"}}
  - check: {}
  - wait: 11m
  - expect: {check: pending, findings: 1}
