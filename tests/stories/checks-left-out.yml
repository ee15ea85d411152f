name: Ignored checks and those of review and merge bots are neither red nor green
policy: {checks: {ignore: [coverage, preview]}}
models: ["openai:gpt-sim"]
steps:
  - open: {files: {a.py: "x = 1\n"}}
  - check: {name: coverage, conclusion: failure}
  - check: {name: Cursor Bugbot}
  - check: {name: lapgate}
  - check: {name: docs, conclusion: skipped}
  - check: {name: size, conclusion: neutral}
  - expect: {check: pending, laps: 0, seat_runs: {correctness: 0}}
  - check: {name: preview, conclusion: pending}
  - check: {name: tide, conclusion: pending}
  - check: {name: test}
  - expect: {check: success}
