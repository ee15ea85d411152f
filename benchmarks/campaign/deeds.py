"""What authors, reviewers and CI do in a history."""

from dataclasses import dataclass
from datetime import timedelta

from benchmarks.campaign.cast import FLAWS, PATIENCE_HOURS, REVIEW_BOT, Cast
from bot.core.findings import Finding, Place, Remark
from bot.sandbox.github import Issue, PullRequest, Review
from bot.sandbox.rig import Rig

PATH = "pay.py"
_AUTHOR = "claude[bot]"
_CLAIM = "hydraflow-in-progress"
_STAGE_LABELS = [f"hydraflow-{stage}" for stage in ("ready", "review", "hitl", "fixed")]


@dataclass(frozen=True, slots=True)
class Version:
    """One content of the changed file."""

    number: int
    flaw: int | None
    """What the first model seat finds in it."""

    @property
    def mark(self) -> str:
        return f"version_{self.number}_of_the_change"

    @property
    def text(self) -> str:
        return "".join(f"step_{line}()\n" for line in range(1, 30)) + f"{self.mark}()\n"


class Deeds:
    def __init__(self, rig: Rig, cast: Cast) -> None:
        self.repo = rig.github.create_repository(files={".github/lapgate.yml": cast.policy})
        self.versions: list[Version] = []
        """In the order in which they were pushed."""
        self.open_findings: list[Finding] = []
        """As a maintainer would read them off the status comment."""
        self._rig, self._cast = rig, cast
        self._issue: Issue | None = None

    @property
    def pull(self) -> PullRequest:
        return self.repo.pulls[-1]

    @property
    def is_checked(self) -> bool:
        return bool((run := self.pull.check_run("test")) and run.conclusion)

    @property
    def is_red(self) -> bool:
        return bool((run := self.pull.check_run("test")) and run.conclusion == "failure")

    @property
    def standing_reviews(self) -> list[Review]:
        return [review for review in self.pull.opinions.values() if review.state != "DISMISSED"]

    def file_issue(self) -> None:
        self._issue = self.repo.open_issue(labels=["hydraflow-ready"])

    def open(self, flaw: int | None) -> None:
        branch = f"change-{len(self.repo.pulls)}" if self._issue else "change"
        self.repo.open_pull(self._fresh(flaw), by=_AUTHOR, branch=branch, closes=self._issue)

    def replace(self, flaw: int | None) -> None:
        """The new pull request shares the closed one's issue, or else its branch."""
        self.open(flaw)

    def push(self, flaw: int | None) -> None:
        self.pull.push(self._fresh(flaw))

    def revert(self) -> None:
        self.pull.push(self._files(self.versions[-2]))

    def rebase(self) -> None:
        self.pull.rebase({"NEWS": f"{len(self.repo.activity)}\n"})

    def check(self, conclusion: str) -> None:
        self.pull.check("test", conclusion)

    def approve(self, by: str) -> None:
        self.pull.review("approved", by=by)

    def request_changes(self, by: str, flaw: int) -> None:
        self.pull.review("changes_requested", comments=[(PATH, *FLAWS[flaw])], by=by)

    def dismiss(self) -> None:
        self.standing_reviews[-1].dismiss(by="admin")

    def bot_review(self, flaw: int | None) -> None:
        commit = f"**Reviewed commit:** `{self.pull.head}`"
        if flaw is None:
            self.pull.comment(f"Didn't find any major issues.\n\n{commit}", by=REVIEW_BOT)
            return
        line, text = FLAWS[flaw]
        remark = (PATH, line, f"**![P1 Badge](https://example.invalid/p1) {text}**")
        self.pull.review("commented", f"### 💡 Codex Review\n\n{commit}", [remark], by=REVIEW_BOT)

    def command(self, name: str, by: str, on_escalation: bool) -> None:
        """The reason names the head, which tells the oracle what an approval was of."""
        self._thread(on_escalation).comment(f"/lapgate {name} as of {self.pull.head}", by=by)

    def waive(self, on_escalation: bool) -> None:
        finding = self.open_findings[0]
        self._thread(on_escalation).comment(f"/lapgate waive {finding.id} untrue: {finding.text}")

    def move_label(self, stage: str, by: str) -> None:
        wanted = f"hydraflow-{stage}"
        self.pull.label([wanted], [label for label in _STAGE_LABELS if label != wanted], by=by)

    def toggle_claim(self) -> None:
        add, remove = ([], [_CLAIM]) if _CLAIM in self.pull.label_names else ([_CLAIM], [])
        self.pull.label(add, remove, by=_AUTHOR)

    def close_escalation(self) -> None:
        self._thread(on_escalation=True).close()

    def delete_status(self) -> None:
        next(each for each in self.pull.comments if "<!-- lapgate:status -->" in each.body).delete()

    def fall_silent(self) -> None:
        self._rig.clock.advance_to(self._rig.clock.now() + timedelta(hours=PATIENCE_HOURS + 1))

    def close(self) -> None:
        self.pull.close()

    def reopen(self) -> None:
        self.pull.reopen()

    def merge(self) -> None:
        self.pull.merge()

    def _thread(self, on_escalation: bool) -> Issue:
        bot = self.repo.github.app.bot
        escalations = [issue for issue in self.repo.issues.values() if issue.author is bot]
        return escalations[-1] if on_escalation else self.pull

    def _fresh(self, flaw: int | None) -> dict[str, str]:
        return self._files(Version(len(self.versions), flaw))

    def _files(self, version: Version) -> dict[str, str]:
        """Also tells the models what to say of it."""
        self.versions.append(version)
        for seat in self._cast.models[:1]:
            if version.flaw is None:
                self._rig.models.script(seat, "pass")
            else:
                line, text = FLAWS[version.flaw]
                self._rig.models.script(seat, "findings", [Remark(text, "major", Place(PATH, line))])
        return {PATH: version.text}
