name: A skipped seat lowers neither the count nor the diversity that is needed, unless diversity is off
models: ["openai:gpt-sim", "anthropic:claude-sim"]
policy:
  wait: {people: 10m}
  seats:
    - {id: one, model: "openai:gpt-sim"}
    - {id: two, model: "openai:gpt-sim", lens: security}
    - {id: other, model: "anthropic:claude-sim", optional: true}
steps:
  - answer: {seat: other, with: unavailable}
  - open: {files: {a.py: "x = 1\n"}}
  - check: {}
  - expect: {check: success, paused: false}
  - push: {files: {a.py: {lines: 250}}}
  - check: {}
  - expect: {check: pending, paused: false, seat_runs: {one: 2, two: 2, other: 0}}
  - wait: 10m
  - expect: {stage: hitl, reason: quorum_unreachable}
  - answer: {seat: other, with: pass}
  - comment: {by: maintainer, body: "/lapgate review"}
  - expect: {check: success, seat_runs: {one: 2, two: 2, other: 1}}
