name: A finding that approve set aside fails the next revision if its seat still holds it
models: ["openai:gpt-sim"]
policy:
  seats:
    - {id: api, model: "openai:gpt-sim", paths: ["api/**"]}
    - {id: web, model: "openai:gpt-sim", paths: ["web/**"]}
steps:
  - answer: {seat: api, with: findings, findings: [{path: api/a.py, line: 1, text: "The token is logged."}]}
  - open: {files: {api/a.py: "log(token)\n", web/a.js: "one()\n"}}
  - check: {}
  - comment: {by: maintainer, body: "/lapgate approve"}
  - expect: {check: success}
  - push: {files: {web/a.js: "two()\n"}}
  - check: {}
  - expect: {check: failure, findings: 1, seat_runs: {api: 1, web: 2}}
