name: Every changed file needs the quorum, and a seat with no changed file does not sit
models: ["openai:gpt-sim", "anthropic:claude-sim"]
policy:
  seats:
    - {id: api, model: "openai:gpt-sim", paths: ["api/**"]}
    - {id: web, model: "anthropic:claude-sim", paths: ["web/**"]}
steps:
  - open: {files: {api/a.py: "x = 1\n"}}
  - check: {}
  - expect: {check: success, seat_runs: {api: 1, web: 0}}
  - push: {files: {tools/deploy.sh: "make\n"}}
  - check: {}
  - expect: {check: pending, says: [tools/deploy.sh], seat_runs: {api: 1, web: 0}}
  - push: {files: {tools/deploy.sh: null, web/a.js: {lines: 250}}}
  - check: {}
  - expect: {check: pending, blast_radius: medium, seat_runs: {api: 1, web: 1}}
  - review: {by: maintainer, state: approved}
  - expect: {check: success}
