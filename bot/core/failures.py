"""Turns red signals into failures, and tells a failure that says something from one that does not."""

import re

from bot.core.evidence import digest
from bot.core.laps import Failure
from bot.core.revisions import Revision
from bot.core.signals import Alert, Check

_VARIES = re.compile(
    r"""https?://\S+
      | \d{4}-\d\d-\d\d[t\ ][\d:.]+z? | \b\d\d?:\d\d:\d\d(?:\.\d+)?
      | \b(?:in|after|took)\ (?:[\d.]+\ ?(?:ms|s|m|h|sec(?:ond)?s?|min(?:ute)?s?)\b\ ?)+
      | \([\d.]+\ ?m?s\) | \b\d+\.\d+\ ?m?s\b
      | \b0x[0-9a-f]+ | \b[0-9a-f]{12,}\b
      | \.github:\d+ | process\ completed\ with\ exit\ code\ \d+""",
    re.VERBOSE,
)
_SAYS_NOTHING = frozenset(
    {"a", "the", "has", "was", "on", "your", "out", "ci", "circleci", "operation"}
    | {"build", "check", "checks", "job", "run", "test", "tests"}
    | {"cancelled", "canceled", "error", "errored", "fail", "failed", "failure", "timed"}
)


def check_failure(check: Check) -> Failure:
    words = re.findall(r"\w+", _VARIES.sub(" ", check.output.lower()))
    says_something = not _SAYS_NOTHING.union(re.findall(r"\w+", check.name.lower())).issuperset(words)
    output = check.output or ("" if check.result == "failure" else check.result.replace("_", " "))
    return Failure("check", check.name, output, check.url, digest(words)[:12] if says_something else "")


def alert_failure(alert: Alert) -> Failure:
    where = f"{alert.path}:{alert.line}: " if alert.path and alert.line else ""
    return Failure("alert", alert.rule, where + alert.text, alert.url, digest(alert.path, alert.text)[:12])


def policy_failures(revision: Revision) -> tuple[Failure, ...]:
    if not revision.policy_problems:
        return ()
    output = "\n".join(map(str, revision.policy_problems))
    fingerprint = digest([problem.message for problem in revision.policy_problems])[:12]
    return (Failure("policy", "lapgate.yml", output, fingerprint=fingerprint),)
