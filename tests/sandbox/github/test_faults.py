import httpx
import pytest

from tests.sandbox.github.simulated import REPO

COMMENTS = f"{REPO}/issues/1/comments"
QUERY = {"query": '{ repository(owner: "acme", name: "shop") { name labels(first: 1) { totalCount } } }'}


@pytest.mark.parametrize(
    ("kind", "status", "applied"),
    [
        ("server_error", 503, False),
        ("error_after_write", 502, True),
        ("dropped_connection", None, False),
        ("dropped_after_write", None, True),
        ("timeout", None, False),
        ("expired_token", 401, False),
    ],
)
async def test_a_spoiled_write(github, pull, api, caplog, kind, status, applied):
    github.faults.inject(kind, on="/comments")
    assert (await api.get(REPO)).status_code == 200
    try:
        seen = (await api.post(COMMENTS, json={"body": "Hi"})).status_code
    except httpx.TransportError:
        seen = None
    logged = github.requests[-1]
    assert (seen, bool(pull.comments)) == (logged.status, logged.applied) == (status, applied)
    assert (logged.route, logged.credential) == (
        "/repos/{owner}/{repo}/issues/{issue_number}/comments",
        "installation",
    )
    assert caplog.records == []


@pytest.mark.parametrize(
    ("kind", "is_graphql", "status", "retry_after", "is_spent"),
    [
        ("primary_limit", False, 403, None, True),
        ("primary_limit_429", False, 429, None, True),
        ("primary_limit", True, 200, None, True),
        ("secondary_limit", False, 403, "90", False),
        ("secondary_limit_429", False, 429, "90", False),
        ("secondary_limit_bare", False, 403, None, False),
        ("secondary_limit", True, 403, "90", False),
        ("secondary_limit_200", True, 200, "90", False),
    ],
)
async def test_a_rate_limit_holds_until_its_time_is_up(
    github, api, kind, is_graphql, status, retry_after, is_spent
):
    async def ask():
        return await (api.post("/api/graphql", json=QUERY) if is_graphql else api.get(REPO))

    github.faults.inject(kind, seconds=90)
    answer = await ask()
    assert (answer.status_code, answer.headers.get("retry-after")) == (status, retry_after)
    assert (answer.headers["x-ratelimit-remaining"] == "0") == is_spent
    github.clock.advance(seconds=89)
    assert "rate limit" in (await ask()).text
    github.clock.advance(seconds=1)
    assert "shop" in (await ask()).text


async def test_quota_is_per_installation_and_a_304_is_free(github, api):
    github.rate_limits.hourly = 2
    etag = (await api.get(REPO)).headers["etag"]
    assert (await api.get(REPO, headers={"if-none-match": etag})).status_code == 304
    assert [(await api.get(REPO)).status_code for _ in range(2)] == [200, 403]
    assert "errors" not in await api.graphql(QUERY["query"])
    api.sign_in(github.create_repository("other/shop"))
    assert (await api.get("/repos/other/shop")).status_code == 200


async def test_content_is_limited_to_80_a_minute(github, pull, api):
    statuses = [(await api.post(COMMENTS, json={"body": "Hi"})).status_code for _ in range(81)]
    assert statuses == [201] * 80 + [403]
    github.clock.advance(minutes=1)
    assert (await api.post(COMMENTS, json={"body": "Hi"})).status_code == 201


async def test_partial_data_and_null_mergeable(github, pull, api):
    github.faults.inject("partial_data")
    github.faults.inject("null_mergeable", times=2)
    answer = await api.graphql(QUERY["query"])
    assert answer["data"] == {"repository": {"name": "shop", "labels": None}}
    assert answer["errors"][0]["path"] == ["repository", "labels"]
    assert (await api.get(f"{REPO}/pulls/1")).json()["mergeable"] is None
    assert [(await api.pull("mergeable"))["mergeable"] for _ in range(2)] == ["UNKNOWN", "MERGEABLE"]


async def test_a_push_between_read_and_merge(github, repo, pull, api):
    api.sign_in(repo, contents="write")
    github.faults.before("/merge", lambda _: pull.push())
    assert (await api.put(f"{REPO}/pulls/1/merge", json={"sha": pull.head})).status_code == 409


async def test_a_hook_runs_between_two_writes(github, pull, api):
    counts = []

    async def count(_):
        counts.append(len(pull.comments))

    github.faults.after("write", count, skip=1)
    for _ in range(3):
        await api.post(COMMENTS, json={"body": "Hi"})
    assert counts == [2]


async def test_a_random_plan_follows_its_seed(github, api):
    runs = []
    for seed in (1, 1, 2):
        github.faults.randomize(seed, rate=0.5, kinds=["server_error"])
        runs.append([(await api.get(REPO)).status_code for _ in range(12)])
    assert runs[0] == runs[1] != runs[2]
