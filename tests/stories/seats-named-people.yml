name: Named people sit from their blast radius, and nobody else stands in for them
models: ["openai:gpt-sim"]
policy:
  rule: quorum
  seats:
    - {id: model, model: "openai:gpt-sim"}
    - {id: owners, people: ["@maintainer2"], from: medium}
steps:
  - open: {files: {a.py: "x = 1\n"}}
  - check: {}
  - expect: {check: success}
  - push: {files: {a.py: {lines: 250}}}
  - check: {}
  - review: {by: maintainer, state: approved}
  - expect: {check: pending, says: [maintainer2]}
  - review: {by: maintainer2, state: approved}
  - expect: {check: success}
