name: With no webhooks a bot's pass that names no commit counts for the only one there has been
policy:
  seats: [{id: codex, bot: codex}]
steps:
  - webhooks: dropped
  - open: {files: {a.py: "x = 1\n"}}
  - check: {}
  - comment: {by: "chatgpt-codex-connector[bot]", body: "Codex Review: Didn't find any major issues."}
  - wait: 11m
  - expect: {check: success}
