"""The simulated GitHub offers nothing that the real one does not."""

import json
import os
from pathlib import Path

import graphql
import pytest

from bot.sandbox.github.graphql.execution import SDL
from bot.sandbox.github.rest.routing import ROUTES

pytestmark = pytest.mark.contract


def published(path):
    return json.loads((Path(os.environ["LAPGATE_SPECS"]) / "node_modules/@octokit" / path).read_text())


@pytest.fixture(scope="module")
def real():
    introspection = published("graphql-schema/schema.json")
    return graphql.build_client_schema(introspection.get("data", introspection))


def claims(schema):
    """All that a schema lets a client rely on, one statement to a string."""
    for name, kind in schema.type_map.items():
        yield f"{name} is a {type(kind).__name__}"
        yield from (f"{name} has the value {value}" for value in getattr(kind, "values", ()))
        yield from (f"{name} may be a {member}" for member in getattr(kind, "types", ()))
        yield from (f"{name} implements {interface}" for interface in getattr(kind, "interfaces", ()))
        for field_name, field in getattr(kind, "fields", {}).items():
            arguments = getattr(field, "args", {})
            required = sorted(key for key, each in arguments.items() if graphql.is_required_argument(each))
            yield f"{name}.{field_name} is {field.type} and requires {required}"
            for key, each in arguments.items():
                yield f"{name}.{field_name}({key}) is {each.type}, by default {each.default_value or None}"
        if graphql.is_input_object_type(kind):
            required = sorted(
                key for key, each in kind.fields.items() if graphql.is_required_input_field(each)
            )
            yield f"{name} requires {required}"


def test_the_schema_is_a_valid_subset_of_githubs(real):
    simulated = graphql.build_schema(SDL.read_text())
    assert graphql.validate_schema(simulated) == []
    assert set(claims(simulated)) - set(claims(real)) == set()


def test_a_wrong_type_would_be_noticed(real):
    wrong = graphql.build_schema(SDL.read_text().replace("isDraft: Boolean!", "isDraft: Boolean"))
    assert set(claims(wrong)) - set(claims(real)) == {"PullRequest.isDraft is Boolean and requires []"}


def test_every_route_is_githubs():
    paths = published("openapi/generated/api.github.com.json")["paths"]
    unknown = {
        route.template
        for route in ROUTES
        if route.credential != "browser" and route.method.lower() not in paths.get(route.template, ())
    }
    root_folder = {"/repos/{owner}/{repo}/contents", "/repos/{owner}/{repo}/contents/"}  # an empty `{path}`
    assert unknown == root_folder
