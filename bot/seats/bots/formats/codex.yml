logins: chatgpt-codex-connector[bot]
provider: openai
family: gpt
ask_comment: "@codex review"
ask_needs_user: true

unavailable:
  - Codex usage limits?
  - To use Codex here
  - '^[^\w\n]*Codex Review[^\w\n]*(?:Something went wrong|Failed)'
  - '(?s)<!-- codex-pull-request-review-summary -->.*?\|[^\w|]*Failed\b'
# "Completed" in the same comment says only that it has stopped.
running: '(?s)<!-- codex-pull-request-review-summary -->.*?\bRunning\b(?! (?:a|the) )'
findings: '(?s)^#+ *💡 Codex Review(?!.*Didn.t find any major issues)'
clean: '^[^\w\n`"]*(?:Codex(?: Review)?[^\w\n]*)?Didn[''’]t find any major issues'
clean_reaction: "+1"
running_reaction: eyes
commit:
  - 'Reviewed commit[^\w\n]*([0-9a-f]{7,40})\b'
  - '"code_review": ?\{[^{}]*"commit_sha": ?"([0-9a-f]{7,40})"'
  - '(?s)<!-- codex-pull-request-review-summary -->.*?\b(?:Running|Completed|Failed)\b[^\n]*?[` ]([0-9a-f]{7,40})\b'
  - '/blob/([0-9a-f]{40})/'

critical: '!\[P0 Badge\]'
major: '!\[P1 Badge\]'
minor: '!\[P2 Badge\]'
nit: '!\[P3 Badge\]'

skip: '(?s)<details>\s*<summary>[^<]*About Codex in GitHub.*?(?:</details>|\Z)'
entries: '^(?:https://\S+?/blob/\w+/(?<path>[^\s#?]+)[^\s#]*(?:#L(?<line>\d+)\S*)?\s+)?(?<title>.*!\[P\d Badge\].*)'
strip:
  - '^Useful\?.*'
  - '^\W*Reviewed commit:.*'
  - '(?s)^[^\w\n]*About Codex in GitHub.*'
