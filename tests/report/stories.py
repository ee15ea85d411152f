"""Builds states by playing events through the real fold and gate."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from bot.core import events as e
from bot.core.actors import Actor
from bot.core.answers import Usage
from bot.core.decide import decide
from bot.core.facts import Facts
from bot.core.findings import Place, Remark
from bot.core.fold import EMPTY, Entry, fold
from bot.core.opinions import Opinion, Raised, Setback
from bot.core.plan import Plan, Seat
from bot.core.policy.schema import Policy
from bot.core.revisions import Head, Revision
from bot.core.signals import Check, Scan, Signals

URL = "https://gate.example/acme/shop/7"
SEAT = Seat("correctness", "model", "openai", "gpt", model="openai:gpt-5")
FACTS = Facts(
    "pull",
    7,
    "Add discounts",
    "https://github.example/acme/shop/pull/7",
    Actor("claude[bot]", bot=True),
    agent="claude",
    person="alice",
    head_ref="claude/discounts",
)


def remark(id_, text="The total ignores the discount.", severity="major", path="cart.py", line=3, code=""):
    return Raised(id_, Remark(text, severity, Place(path, line, code)))


class Story:
    def __init__(self, seats=(SEAT,), facts=FACTS, **policy):
        self.now = datetime(2027, 1, 2, 12, tzinfo=UTC)
        self.state = EMPTY
        plan = Plan(Policy.model_validate(policy), seats)
        self.record(e.Described(facts), e.PlanPinned(plan), e.StageEntered("review", "tracked"))

    def record(self, *events):
        self.state = fold((Entry(event, self.now) for event in events), self.state)
        return self

    def wait(self, **span):
        self.now += timedelta(**span)
        return self.record(*decide(self.state, self.now).events)

    def then(self, *events):
        return self.record(*events).wait(seconds=0).wait(minutes=1)

    def push(self, revision="a"):
        sha = f"{len(self.state.heads) + 1:x}" * 40
        seen = e.RevisionSeen(Revision(revision, {"cart.py": revision}))
        return self.then(seen, e.HeadSeen(Head(sha, "main", revision, self.now)))

    def check(self, result="success", output=""):
        check = Check("ci", "test", result, self.now, output, "https://ci.example/1")
        return self.then(e.SignalsSeen(Signals((check,), scan=Scan())))

    def answer(self, *raised, seat="correctness", **details):
        state = self.state
        opinion = Opinion(seat, state.revision.id, state.head_sha, state.revision.inputs, raised)
        done = e.SeatCompleted(seat, state.in_flight[seat].number, Usage(usd=0.12))
        return self.then(done, e.Opined(replace(opinion, **details)))

    def outage(self, detail="no credit"):
        attempt = self.state.in_flight["correctness"].number
        setback = Setback("ENGINE_UNAVAILABLE", detail)
        return self.record(e.SeatFailed("correctness", attempt, setback)).wait(seconds=0)

    def lap(self, revision, *raised):
        return self.push(revision).check().answer(*raised)
