logins: coderabbitai[bot]
provider: coderabbit
family: coderabbit
checks: [CodeRabbit, CodeRabbit / Review]
ask_comment: "@coderabbitai review"
ask_needs_user: true

ignore: auto-generated reply by CodeRabbit
unavailable:
  - (?:rate limited|skip review|failure|review paused) by coderabbit\.ai
  - Review limit reached|Reviews paused|Review rate limited|currently rate limited|Next review available in
  - '^[^\w\n]*(?:Review (?:skipped|failed)|Rate limit exceeded)'
running:
  - review in progress by coderabbit\.ai
  - Currently processing new changes
findings:
  - 'Actionable comments posted:\W*(?<count>[1-9]\d*)'
  - '(?:Outside diff range|Duplicate|Nitpick|Critical|Major|Minor) comments \((?<count>[1-9]\d*)\)'
clean:
  - '^(?:<!--[^>]*-->|[^\w\n`"])*No actionable comments were generated'
  - '^[^\w\n`"]*Actionable comments posted:\W*0\b'
partial: 'Files not (?:processed|reviewed) due to'
commit:
  - '\bbetween \W?[0-9a-f]{7,40}\W? and \W?([0-9a-f]{7,40})\b'
  - '(?:Reviewed commit|\bbetween \S+ and)[^\w\n]*([0-9a-f]{7,40})\b'

critical: '🔴 Critical|_Critical_'
major: '🟠 Major|_Major_'
minor: '🟡 Minor|_Minor_'
nit:
  - '🔵 Trivial|_Trivial_'
  # "Nitpick" is a category: a severity after it on the line counts instead.
  - '(?:🧹 Nitpick|_Nitpick|Nitpick comments)(?!.*(?:🔴|🟠|🟡))'

# The walkthrough retells the author's own words.
skip: '(?s)<!-- (walkthrough|internal state)[_ ]start -->.*?<!-- \1[_ ]end -->'
sections:
  - >-
    (?s)(?<heading>(?:(?:🔴|🟠|🟡) )?(?:(?:Outside diff range|Duplicate|Nitpick|Critical|Major|Minor) comments|Comments failed to post)
    \([1-9]\d*\)).*?(?=(?:(?:🔴|🟠|🟡) )?(?:Outside diff range|Duplicate|Nitpick|Critical|Major|Minor|Additional) comments
    \(\d|Comments failed to post|<summary>[^<]*(?:Prompt for all|Review (?:details|info))|\Z)
recaps: '(?s)Prompt for all review comments with AI agents.*?```.*?(?=```)'
files:
  - '(?:<details>\s*)?<summary>(?<path>[^<>\n]+?) \(\d+\)</summary>'
  - '^(?:[\w ]+ comments:\n)?In `?@(?<path>[^`\n]+?)`?:$'
entries:
  - '^(?:Line range hint\s+)?`(?:(?<path>[^`\s:]+):)?(?<line>\d+)(?:-\d+)?`:'
  - '^- (?:Around lines?|Lines?) (?<line>\d+)(?: ?- ?\d+)?:'
  - '(?:<details>\s*)?<summary>(?<path>[^<>\s]+)-(?<line>\d+)-\d+ \(\d+\)</summary>(?:<blockquote>)?(?:\s*`[\d-]+`:)?'
strip:
  - '^ *_[^_\n]+_(?: \| _[^_\n]+_)+|^ *_[^\w\s][^_\n]+_ *$'
  - '^Also applies to:.*'
  - '^✅ (?:Addressed|Confirmed as addressed).*'
