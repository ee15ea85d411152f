name: Strict diversity counts one family once, whoever hosts it, and each person as distinct
models: ["anthropic:claude-sim", "openrouter:anthropic/claude-sim"]
policy: {diversity: strict}
steps:
  - open: {files: {a.py: {lines: 250}}}
  - check: {}
  - expect: {check: pending, laps: 0, seat_runs: {correctness: 1, security: 1}}
  - review: {by: maintainer, state: approved}
  - expect: {check: success}
