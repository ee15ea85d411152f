from datetime import timedelta

import pytest
from ruamel.yaml import YAML

from bot.sandbox.scenario import ScenarioError, read_scenario
from bot.sandbox.scenario.scene import POLICY_PATH, first_files


@pytest.fixture
def read(tmp_path):
    def read(text):
        path = tmp_path / "story.yml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_scenario(path)

    return read


def test_defaults_and_the_ways_to_write_no_fields(read):
    scenario = read("steps:\n- open: {}\n- check:\n- merge\n- push: {files: null}\n- wait: 1h 30m\n")
    opened, check, merge, push, wait = (line.step for line in scenario.lines)
    assert scenario.name == "story"
    assert (opened.by, check.name, check.conclusion) == ("claude[bot]", "test", "success")
    assert (merge.by, push.files, wait.duration) == ("maintainer", {}, timedelta(minutes=90))
    assert [line.line for line in scenario.lines] == [2, 3, 4, 5, 6]


def test_unquoted_scalars_keep_their_spelling(read):
    scenario = read(
        "steps:\n- check: {name: 3.10, details: 2030-01-01}\n- open: {draft: true, files: {1: 007, b: ~}}\n"
        "- expect: {stage: null, says: 42, laps: 2, merged: no}\n"
    )
    check, opened, expect = (line.step for line in scenario.lines)
    assert (check.name, check.details) == ("3.10", "2030-01-01")
    assert (opened.draft, opened.files) == (True, {"1": "007", "b": None})
    assert expect.model_dump(exclude_unset=True) == {
        "stage": None,
        "says": ("42",),
        "laps": 2,
        "merged": False,
    }


def test_generated_lines_are_distinct_and_one_more_extends_them(read):
    files = read("files: {a: {lines: 200}, b: {lines: 201}}\nsteps: [open]").setting.files
    assert len(set(files["a"].splitlines())) == 200
    assert files["b"].removeprefix(files["a"]).count("\n") == 1


def test_a_file_from_windows_with_anchors(read):
    text = "\ufeffsteps:\r\n- check: &red {conclusion: failure}\r\n- check: {<<: *red, name: lint}\r\n"
    lint = read(text).lines[1].step
    assert (lint.name, lint.conclusion) == ("lint", "failure")


def test_a_broken_policy_reaches_the_repository_as_written(read):
    setting = read("policy: {max_lapz: lots, checks: {required: [3.10]}}\nsteps: [open]").setting
    written = YAML(typ="safe").load(first_files(setting)[POLICY_PATH])
    assert written == {"max_lapz": "lots", "checks": {"required": ["3.10"]}}


def test_a_policy_cannot_be_given_twice(read):
    setting = read(f"policy: {{}}\nfiles: {{{POLICY_PATH}: ''}}\nsteps: [open]").setting
    with pytest.raises(ScenarioError, match="twice"):
        first_files(setting)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", ":1: A scenario is a mapping"),
        ("name: x", "`steps` is missing"),
        ("steps: []", "There are no steps"),
        ("name: x\nstep: [open]", ":2: `step` is not a known key. Did you mean `steps`?"),
        ("steps:\n- open\n- chek: {}", ":3: step 2: `chek` is not a step. Did you mean `check`?"),
        ("steps:\n- open:\n  files: {}", ":2: step 1: A step is one name"),
        ("steps:\n- expect:\n    laps: 1\n    stag: x", ":4: step 1: `expect.stag` is not a known key"),
        ("steps:\n- expect: {laps: many}", "`expect.laps` cannot be `many`"),
        ("steps:\n- expect: {stage: done}", "`expect.stage` cannot be `done`"),
        ("steps:\n- review: {comments: [{path: a, bdy: x}]}", "Did you mean `body`?"),
        ("steps:\n- restart: {now: true}", "This step has none"),
        ("steps:\n- check: failure", "`check` must be a mapping"),
        ("steps:\n- wait: 20", "`wait`: `20` is not a length of time"),
        ("steps:\n- webhooks: lost", "`webhooks` cannot be `lost`"),
        ("steps:\n- open: {files: {../a: x}}", "from the repository's root"),
        ("steps:\n- open: {files: {a: {lines: -1}}}", "{lines: N}"),
        ("steps:\n- open: {by: 'a b'}", "is not a GitHub login"),
        ("models: [gpt]\nsteps: [open]", "provider:model"),
        ("steps:\n- open: {by: claude[bot]}", ":2: This is not valid YAML"),
        ("steps:\n- check: {name: a, name: b}", "duplicate key"),
        (b"name: \xff\xff\xfe", "not valid YAML"),
    ],
)
def test_what_cannot_be_understood_is_named_with_its_line(read, text, message):
    with pytest.raises(ScenarioError) as raised:
        read(text)
    assert "story.yml" in str(raised.value)
    assert message in str(raised.value)


def test_a_missing_file(tmp_path):
    with pytest.raises(ScenarioError, match=r"gone\.yml: No such file"):
        read_scenario(tmp_path / "gone.yml")
