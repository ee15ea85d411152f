name: Strict diversity finds the distinct pair that a greedy pick misses
models: ["openai:gpt-sim"]
policy:
  diversity: strict
  seats:
    - {id: first, model: "openai:gpt-sim", provider: north, family: oak}
    - {id: second, model: "openai:gpt-sim", provider: north, family: elm}
    - {id: third, model: "openai:gpt-sim", provider: south, family: oak}
steps:
  - open: {files: {a.py: {lines: 250}}}
  - check: {}
  - expect: {check: success}
  - push: {files: {auth/a.py: "x = 1\n"}}
  - check: {}
  - expect: {check: pending, blast_radius: high}
