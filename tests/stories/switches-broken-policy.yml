name: A broken policy shuts the gate, and approve lets through the pull request that mends it
files: {.github/lapgate.yml: "mode: enforce\nmax_lap: 2\n"}
models: ["openai:gpt-sim"]
steps:
  - open: {files: {a.py: "x = 1\n"}}
  - check: {}
  - review: {state: approved}
  - expect: {check: action_required, converged: false, escalations: 0, says: [max_laps], seat_runs: {correctness: 0}}
  - open: {by: maintainer, files: {.github/lapgate.yml: "max_laps: 2\n"}}
  - check: {}
  - comment: {by: maintainer2, body: /lapgate approve}
  - expect: {check: success}
