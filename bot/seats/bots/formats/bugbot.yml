logins: cursor[bot]
provider: bugbot
family: bugbot
checks: [Cursor Bugbot]
ask_comment: bugbot run
ask_needs_user: true

# Cursor's coding agents write from the same account.
signature:
  - BUGBOT_(?:REVIEW|BUG_ID|TOO_LARGE_TO_REVIEW)\b
  - '^[^\w\n]*(?:Cursor )?Bugbot (?:has )?(?:reviewed|completed|found|failed to run)|Skipping Bugbot'
  - '^\*\*(?:Critical|High|Medium|Low) Severity\*\*'
unavailable: BUGBOT_TOO_LARGE_TO_REVIEW|Bugbot failed to run|Skipping Bugbot
findings:
  - '(?s)\bfound (?<count>[1-9]\d*) (?:new )?potential issue(?!.*found \d+ (?:new )?potential issue)'
  - &still_open '(?<!\b(?:no|0) )previously reported|(?<!\b(?:no|0) )unresolved issues?'
clean: '\bno (?:new )?issues found|\bfound no (?:new )?(?:issues|bugs)'
partial: *still_open
commit: '(?:\bfor|Reviewed) commit[^\w\n]*([0-9a-f]{7,40})\b'

critical: '\*\*Critical Severity\*\*'
major: '\*\*High Severity\*\*'
minor: '\*\*Medium Severity\*\*'
nit: '\*\*Low Severity\*\*'

entries: '^(?<title>### .+)(?=\s+\*\*\w+ Severity\*\*)'
strip:
  - '\*\*\w+ Severity\*\*'
  - '(?s)<sup>.*?</sup>'
  - '\[Fix (?:All )?in (?:Cursor|Web)\]\([^)]*\)'
