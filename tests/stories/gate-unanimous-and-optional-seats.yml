name: Under unanimous any seat's blocking finding loops back, and people never stand in for a required seat
models: ["openai:gpt-sim", "anthropic:claude-sim"]
policy:
  seats:
    - {id: main, model: "openai:gpt-sim"}
    - {id: extra, model: "anthropic:claude-sim", optional: true}
steps:
  - answer: {seat: extra, with: findings, findings: [{path: a.py, line: 1, text: "The cache is never invalidated."}]}
  - open: {files: {a.py: "x = 1\n"}}
  - review: {by: maintainer, state: approved}
  - check: {}
  - expect: {stage: ready, findings: 1, laps: 1}
  - answer: {seat: main, with: unavailable}
  - answer: {seat: extra, with: pass}
  - push: {files: {a.py: "x = 2\n"}}
  - check: {}
  - review: {by: maintainer, state: approved}
  - expect: {check: pending, paused: true, laps: 1}
