name: Blast radius follows paths and counted lines
policy: {blast_radius: {high_paths: ["billing/**"]}}
files: {src/auth/login.py: {lines: 20}}
steps:
  - open: {files: {a.py: {lines: 200}, docs/guide.md: {lines: 300}, uv.lock: {lines: 300}, package-lock.json: {lines: 9}}}
  - expect: {blast_radius: low}
  - push: {files: {a.py: {lines: 201}}}
  - expect: {blast_radius: medium}
  - push: {files: {billing/tax.py: "x\n"}}
  - expect: {blast_radius: high}
  - push: {files: {billing/tax.py: null, a.py: null, src/author.py: "x\n"}}
  - expect: {blast_radius: low}
  - push: {files: {.github/workflows/ci.yml: "on: push\n"}}
  - expect: {blast_radius: high}
  - push: {files: {.github/workflows/ci.yml: null, docs/CODEOWNERS: "* @admin\n"}}
  - expect: {blast_radius: high}
  - push: {files: {docs/CODEOWNERS: null, web/AGENTS.md: "Be brief.\n"}}
  - expect: {blast_radius: high}
  - push: {files: {web/AGENTS.md: null, shop/migrations/0002.py: "x\n"}}
  - expect: {blast_radius: high}
  # A rename out of a risky folder counts under its old name.
  - open: {files: {src/auth/login.py: null, src/login.py: {lines: 20}}}
  - expect: {blast_radius: high}
