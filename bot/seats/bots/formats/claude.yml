logins: claude[bot]
provider: anthropic
family: claude
checks: [Claude Code Review]
ask_comment: "@claude review"
ask_needs_user: true

# Claude also writes and fixes code from the same account.
signature:
  - '<!-- bughunter-severity:'
  - '\A[\s*_]*(?:🔴|🟡|🟣)'
ignore: '\A\W*Claude finished @'
unavailable: '\A.*(?:encountered an error|timed out)'
running: '\A\W*Claude Code is working'
findings: '<!-- bughunter-severity: *\{[^}]*"normal": *(?<grave>[1-9]\d*)'
clean: '<!-- bughunter-severity: *\{[^}]*"normal": *0\b[^}]*\} *-->\s*(?:Reviewed commit.*|\*\*Reviewed commit.*)?\s*\Z'
commit: 'Reviewed commit[^\w\n]*([0-9a-f]{7,40})\b'

major: 🔴
# A defect that the pull request did not bring in is shown, and does not block it.
minor: 🟣
nit: 🟡

# A row of the table in its check.
entries: '^\| *(?:🔴|🟡|🟣)[^|\n]*\| *`?(?<path>[^|`\n]+?):(?<line>\d+)[^|\n]*\|(?<title>.*)\|(?s:.*?)(?=^\||\Z)'
strip: '\A[\s*_]*(?:🔴|🟡|🟣)(?:[ *_]*(?:Important|Nit|Pre-existing)\b[*_]*)?[ :—–-]*(?:\*\* )?'
