name: A round waits for a paused seat, which resumes within 15 minutes and has used up no limit
models: ["openai:gpt-sim", "anthropic:claude-sim"]
policy: {limits: {seat_runs: 3}}
steps:
  - answer: {seat: security, with: unavailable}
  - answer: {seat: correctness, with: findings, findings: [{path: a.py, line: 1, text: "The lock is never released."}]}
  - open: {files: {a.py: {lines: 250}}}
  - check: {}
  - wait: 45m
  - restart: {}
  - expect: {stage: review, check: pending, paused: true, laps: 0, handoffs: 0}
  - answer: {seat: security, with: pass}
  - wait: 15m
  - expect: {stage: ready, paused: false, laps: 1, findings: 1, seat_runs: {correctness: 1, security: 1}}
