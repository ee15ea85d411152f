import hmac

import pytest
from starlette.applications import Starlette
from starlette.responses import Response
from starlette.routing import Route

from bot.sandbox.loopback import serve
from tests.sandbox.github.simulated import REPO, edited


async def test_deliveries_are_signed_and_keep_their_guid(github, repo):
    seen = []

    async def receive(request):
        signature = hmac.new(github.app.webhook_secret.encode(), await request.body(), "sha256").hexdigest()
        assert request.headers["x-hub-signature-256"] == f"sha256={signature}"
        seen.append((request.headers["x-github-event"], request.headers["x-github-delivery"]))
        return Response(status_code=202)

    github.webhooks.take()
    github.webhooks.mode = "twice"
    repo.open_issue()
    async with serve(Starlette(routes=[Route("/", receive, methods=["POST"])])) as url:
        delivery, _ = await github.webhooks.deliver(url)
    assert (seen, delivery.statuses) == ([("issues", delivery.guid)] * 2, [202, 202])


@pytest.mark.parametrize(
    ("mode", "actions"),
    [("normal", ["opened", "labeled"]), ("reversed", ["labeled", "opened"]), ("dropped", [])],
)
def test_modes(github, repo, mode, actions):
    github.webhooks.take()
    github.webhooks.mode = mode
    repo.open_issue(labels=["a"])
    assert [each.payload["action"] for each in github.webhooks.take()] == actions
    assert github.webhooks.outbox == []


def test_a_random_mix_follows_its_seed(github, repo):
    for _ in range(40):
        repo.open_issue()
    waiting, mixes = github.webhooks.take(), []
    for seed in (1, 1, 2):
        github.webhooks.randomize(seed)
        github.webhooks.outbox = list(waiting)
        mixes.append(github.webhooks.take())
    assert mixes[0] == mixes[1] != mixes[2]
    assert len(set(mixes[0])) < min(len(mixes[0]), len(waiting))


async def test_the_apps_own_writes_echo(github, pull, api):
    github.webhooks.take()
    await api.post(f"{REPO}/issues/1/labels", json={"labels": ["a", "b"]})
    echoes = [(each.name, each.payload["sender"]["login"]) for each in github.webhooks.take()]
    assert echoes == [("pull_request.labeled", "lapgate[bot]")] * 2


@pytest.mark.parametrize("fork", [False, True])
def test_a_forks_check_events_list_no_pull_request(github, repo, fork):
    pull = repo.open_pull(edited(l1="x"), by="outsider", fork=fork)
    pull.push()
    assert "pull_request.synchronize" in [each.name for each in github.webhooks.take()]
    pull.check()
    run = github.webhooks.take()[0].payload["check_run"]
    assert (run["pull_requests"] == [], run["check_suite"]["head_branch"] is None) == (fork, fork)


def test_two_pull_requests_follow_one_branch(repo, pull):
    repo.push(branch="release")
    twin = repo.open_pull(branch=pull.head_branch, base="release")
    assert pull.push() == twin.head


async def test_buttons_reach_only_the_owner(github, pull, api):
    button = {"label": "Retry", "description": "Again", "identifier": "retry"}
    await api.post(f"{REPO}/check-runs", json={"name": "lapgate", "head_sha": pull.head, "actions": [button]})
    foreign = pull.check()
    github.webhooks.take()
    foreign.rerequest()
    pull.check_run("lapgate").press("retry")
    (delivery,) = github.webhooks.take()
    assert delivery.payload["requested_action"] == {"identifier": "retry"}


def test_a_transfer_reaches_only_the_new_owner(github, repo):
    old = repo.installation
    github.webhooks.take()
    repo.transfer("newco")
    told = {each.name: each.payload["installation"]["id"] for each in github.webhooks.take()}
    assert told["installation_repositories.removed"] == old.id != told["repository.transferred"]


def test_a_push_lists_its_files(github, repo):
    repo.push({".github/lapgate.yml": "mode: observe\n", "app.py": "x", "docs/guide.md": None})
    (commit,) = next(each for each in github.webhooks.take() if each.event == "push").payload["commits"]
    assert (commit["added"], commit["modified"], commit["removed"]) == (
        [".github/lapgate.yml"],
        ["app.py"],
        ["docs/guide.md"],
    )
