name: Bugbot's check is read for its words, never for its colour
policy:
  seats: [{id: bugbot, bot: bugbot}]
steps:
  - open: {files: {a.py: {lines: 30}}}
  - check: {}
  - check: {name: Cursor Bugbot, conclusion: success}
  - expect: {check: pending}
  - review:
      by: "cursor[bot]"
      state: commented
      body: "<!-- BUGBOT_REVIEW -->\nCursor Bugbot has reviewed your changes and found 2 potential issues."
      comments:
        - {path: a.py, line: 1, body: "### Refund is paid twice\n\n**High Severity**\n\n<!-- DESCRIPTION START -->\nA retry repeats the payout.\n<!-- DESCRIPTION END -->"}
        - {path: a.py, line: 20, body: "### Stale label\n\n**Medium Severity**\n\n<!-- DESCRIPTION START -->\nThe caption is cached.\n<!-- DESCRIPTION END -->"}
  - expect: {check: failure, findings: 1, says: ["A retry repeats the payout."]}
  - push: {files: {a.py: {lines: 31}}}
  - check: {}
  - check: {name: Cursor Bugbot, conclusion: neutral, details: "Bugbot completed review - no issues found"}
  - expect: {check: success, findings: 0}
