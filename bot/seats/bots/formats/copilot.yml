logins: ["copilot-pull-request-reviewer[bot]"]
provider: copilot
family: copilot
checks: [copilot-pull-request-reviewer]
# A comment to @copilot would start the coding agent instead.
ask_reviewer: copilot-pull-request-reviewer[bot]

unavailable:
  - '^[^\w\n]*(?:Copilot (?:code review )?(?:has )?)?encountered an error'
  - '^[^\w\n]*Copilot (?:was unable|wasn.t able) to review'
findings:
  - '🟡 Changes recommended|🔵 Needs a closer look|^#+ (?:Changes recommended|Needs a closer look)'
  - '\*\*Findings:\*\* (?<count>[1-9]\d*)(?! open)'
  - '\b(?<count>[1-9]\d*) open findings?'
  - '(?:\bgenerated|Comments generated:\W*) ?(?<count>[1-9]\d*)(?: new)?(?: comments?|$)'
  - '(?:Suppressed comments|Previously missed|Comments suppressed due to low confidence) \((?<count>[1-9]\d*)\)'
clean:
  - '🟢 Approval recommended|^#+ Approval recommended'
  - '\*\*Findings:\*\* None|\b0 open findings|^[^\w\n]*No open issues'
  - '^(?:Copilot\b.*)?\bgenerated no (?:new )?comments'
partial:
  - Needs a closer look
  - 'reviewed (?<done>\d+) out of (?<total>\d+) changed files'
  - 'Files reviewed:\W*(?<done>\d+)/(?<total>\d+)'
commit: 'Reviewed commit[^\w\n]*([0-9a-f]{7,40})\b'

critical: 'alt="Critical severity"'
major: 'alt="High severity"'
minor: 'alt="Medium severity"'
nit: 'alt="Low severity"'
linked: '^.*#discussion_r(?<id>\d+).*'

skip: '(?s)Resolved since last review.*?(?=</details>|^#|(?:Suppressed comments|Previously missed) \(|\Z)'
sections:
  - >-
    (?s)(?<heading>(?:Suppressed comments|Previously missed|Comments suppressed due to low confidence)
    \([1-9]\d*\)).*?(?=(?:Suppressed comments|Previously missed) \(\d|^\W*(?:Files reviewed|Copilot reviewed)|\Z)
entries: '(?:<summary>(?<title>.*)</summary>\s*|^(?:[-*] )?(?:<.*> *)?)(?:\*\*|`)+(?<path>[^*`\n]+?):(?<line>\d+)(?:-\d+)?(?:\*\*|`)+'
strip: '(?s)^💡 <a href.*'
