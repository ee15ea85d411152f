name: Claude's review blocks and passes another agent's work, and never passes its own
policy:
  seats: [{id: claude, bot: claude}]
steps:
  - open: {by: "devin-ai-integration[bot]", labels: [hydraflow-review], files: {a.py: {lines: 30}}}
  - check: {}
  - review:
      by: "claude[bot]"
      state: commented
      comments:
        - {path: a.py, line: 1, body: "🔴 Important: the refund is paid twice."}
        - {path: a.py, line: 20, body: "🟡 Nit: the name is unclear."}
  - expect: {check: failure, findings: 1}
  - push: {files: {a.py: {lines: 31}}}
  - check: {}
  - check: &clean {name: Claude Code Review, conclusion: neutral, details: '<!-- bughunter-severity: {"normal":0,"nit":0,"pre_existing":0} -->'}
  - expect: {check: success, findings: 0}
  - open: {by: "claude[bot]", files: {b.py: "x = 1\n"}}
  - check: {}
  - check: *clean
  - expect: {check: pending}
