name: Disabled spends nothing and shows only a neutral check
policy: {mode: disabled}
models: ["openai:gpt-sim"]
steps:
  - open: {files: {a.py: "x = 1\n"}}
  - check: {}
  - expect: {stage: null, check: neutral, seat_runs: {correctness: 0}, never_says: ["lapgate:status"]}
  - rebase: {files: {.github/lapgate.yml: null}}
  - check: {}
  - expect: {stage: review, check: success}
