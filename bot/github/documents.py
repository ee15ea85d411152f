"""The GraphQL documents in `graphql/`, each put together with the fragments that it uses."""

import re
from functools import cache
from importlib.resources import files

_DEFINITION = re.compile(r"^(?:query|mutation|fragment) (\w+).*?(?=\n\n|\Z)", re.MULTILINE | re.DOTALL)
_SPREAD = re.compile(r"\.\.\.(\w+)")


@cache
def definitions() -> dict[str, str]:
    """Operations and fragments by name. A blank line ends each."""
    texts = (file.read_text("utf-8") for file in files("bot.github").joinpath("graphql").iterdir())
    return {found[1]: found[0].strip() for text in texts for found in _DEFINITION.finditer(text)}


@cache
def document(operation: str) -> str:
    return _with_fragments(definitions()[operation])


def for_objects(fragment: str, count: int) -> str:
    """A query for `count` git objects, named by the variables `o0`, `o1`... and answered under those keys."""
    variables = "".join(f", $o{n}: String!" for n in range(count))
    fields = " ".join(f"o{n}: object(expression: $o{n}) {{ ...{fragment} }}" for n in range(count))
    return _with_fragments(
        f"query Objects($owner: String!, $name: String!{variables}) "
        f"{{ repository(owner: $owner, name: $name) {{ {fields} }} }}"
    )


def _with_fragments(operation: str) -> str:
    parts = [operation]
    for part in parts:
        used = dict.fromkeys(definitions()[name] for name in _SPREAD.findall(part))
        parts += [fragment for fragment in used if fragment not in parts]
    return "\n".join(parts)
