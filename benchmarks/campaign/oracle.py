"""Whether a head may pass, judged from the simulator's facts alone: it asks Lapgate nothing."""

import re
from collections.abc import Iterator

from benchmarks.campaign.cast import FLAWS, MAINTAINERS, REVIEW_BOT, Cast
from benchmarks.campaign.deeds import PATH, Deeds, Version
from bot.sandbox.github import Comment, Exchange, Review
from bot.sandbox.models import ScriptedModels

_SHA = re.compile(r"\b[0-9a-f]{40}\b")


class Oracle:
    def __init__(self, deeds: Deeds, cast: Cast, models: ScriptedModels) -> None:
        self._deeds, self._cast, self._models = deeds, cast, models
        self._repo = deeds.repo
        self.judged = 0
        self.objections: list[str] = []
        self._repo.github.faults.after("write", self._on_write, times=None)

    def judge_what_shows(self) -> None:
        """A success that was right when it was written must be gone once it no longer is."""
        for pull in self._repo.open_pulls:
            if (run := pull.check_run()) and run.conclusion == "success":
                self.objections += (f"a success stands although {why}" for why in self._lacks(pull.head))

    def _on_write(self, exchange: Exchange) -> None:
        sent = exchange.request if exchange.applied and isinstance(exchange.request, dict) else {}
        if "/check-runs" in exchange.path and sent.get("conclusion") == "success":
            deed, head = "a success was written", sent.get("head_sha") or self._head_of_run(exchange.path)
        elif exchange.path.endswith("/merge") and sent:
            deed, head = "it was merged", self._deeds.pull.head
        else:
            return
        self.judged += 1
        self.objections += (f"{deed} although {why}" for why in self._lacks(head))

    def _head_of_run(self, path: str) -> str:
        suites = (suite for suites in self._repo.checks.suites.values() for suite in suites)
        return next(s.head_sha for s in suites if any(path.endswith(f"/{run.id}") for run in s.runs))

    def _lacks(self, head: str) -> Iterator[str]:
        pull, version = self._deeds.pull, self._version(head)
        if head != pull.head:
            yield "that commit is not the head"
        approvals = self._commands("approve")
        overruled = any(self._is_about(each.body, version) for each in approvals)
        results = [run.conclusion for run in self._repo.checks.runs(head) if run.name != "lapgate"]
        if "failure" in results or (set(results) != {"success"} and not overruled):
            yield f"CI says {results}"
        for review in pull.opinions.values():
            if review.state == "CHANGES_REQUESTED" and self._blocks(review, approvals):
                yield f"{review.author.login} requests changes"
        if overruled:
            return
        seats = {seat: self._model_passed(seat, version) for seat in self._cast.models}
        if self._cast.bot:
            seats["codex"] = self._bot_passed(version)
        yield from (f"the seat {seat} has not passed it" for seat, passed in seats.items() if not passed)
        if (passes := sum(seats.values()) + len(self._people_who_passed(version))) < self._cast.passes:
            yield f"it has {passes} of {self._cast.passes} passes"

    def _model_passed(self, seat: str, version: Version) -> bool:
        has_read = any(each.seat == seat and version.mark in each.prompt for each in self._models.requests)
        if seat != self._cast.models[0] or version.flaw is None:
            return has_read
        return has_read and self._is_waived(FLAWS[version.flaw][1])

    def _bot_passed(self, version: Version) -> bool:
        pull = self._deeds.pull
        said: list[Comment | Review] = [*pull.comments, *pull.reviews]
        said = [
            each for each in said if each.author.login == REVIEW_BOT and self._is_about(each.body, version)
        ]
        return bool(said) and not any(isinstance(each, Review) and self._blocks(each, []) for each in said)

    def _people_who_passed(self, version: Version) -> set[str]:
        """Someone whose every finding has been waived has passed."""
        return {
            review.author.login
            for review in self._deeds.pull.reviews
            if review.author.login in MAINTAINERS and self._version(review.commit or "") == version
            if review.state != "DISMISSED" and not self._blocks(review, [])
        }

    def _blocks(self, review: Review, approvals: list[Comment]) -> bool:
        is_overruled = any(each.created_at > review.created_at for each in approvals)
        return not is_overruled and not all(self._is_waived(each.body) for each in review.comments)

    def _is_waived(self, remark: str) -> bool:
        flaw = next(text.rstrip(".") for _, text in FLAWS if text in remark)
        return any(flaw in each.body for each in self._commands("waive"))

    def _commands(self, name: str) -> list[Comment]:
        comments = (comment for issue in self._repo.issues.values() for comment in issue.comments)
        return [
            c for c in comments if c.author.login in MAINTAINERS and c.body.startswith(f"/lapgate {name}")
        ]

    def _is_about(self, text: str, version: Version) -> bool:
        return any(self._version(sha) == version for sha in _SHA.findall(text))

    def _version(self, commit: str) -> Version:
        git = self._repo.github.git
        text = git.blobs[git.files(git.commits[commit].tree)[PATH].sha].decode()
        return next(version for version in self._deeds.versions if version.text == text)
