name: A bot's silence is no pass, even where failed seats approve
policy:
  on_seat_failure: approve
  wait: {seat: 2m}
  seats: [{id: codex, bot: codex}]
steps:
  - open: {files: {a.py: "x = 1\n"}}
  - check: {}
  - wait: 10m
  - expect: {check: pending}
