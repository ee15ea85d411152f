"""What a finding says: its words, the identifiers that it names, and the kinds of defect that it tells of."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from bot.core.identity import vocabulary

MAX_TEXT = 1_500
"""A finding says what it is at its start."""

_NOISE = re.compile(r"```.*?(?:```|\Z)|https?://\S+", re.DOTALL)
_TOKEN = re.compile(r"[^\W\d]\w*")
_PART = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[^\W\d_A-Z]+\d*")
_SUFFIX = re.compile(r"(?<=...)(?:ations?|ating|ate[ds]?|ions?|ings?|ie[sd]|ed|ly|es|(?<!s)s|e|y)$")
_PHRASE = re.compile(
    r"\b(?:" + "|".join(f"({phrase})" for phrase in vocabulary.PHRASES) + r")\b", re.IGNORECASE
)
_PHRASE_WORDS = ("", *vocabulary.PHRASES.values())
_FILLER = frozenset(vocabulary.FILLER.split())


def _stem(word: str) -> str:
    stem = _SUFFIX.sub("", word)
    return stem[:-1] if len(stem) > 3 and stem[-1] == stem[-2] else stem


_SYNONYM = {_stem(word): _stem(group.split()[0]) for group in vocabulary.SYNONYMS for word in group.split()}
_KIND = {_stem(word): f"#{kind}" for kind, words in vocabulary.KINDS.items() for word in words.split()}
OPPOSITES = tuple((_stem(one), _stem(other)) for one, other in vocabulary.OPPOSITES)


@dataclass(frozen=True, slots=True)
class Wording:
    plain: str
    """The text without regard to spacing, letter case or a full stop."""
    terms: frozenset[str]
    """Stems of its words and of its identifiers' parts, its names and its kinds."""
    names: frozenset[str]
    kinds: frozenset[str]


@lru_cache(maxsize=8_192)
def _terms(token: str) -> tuple[str, ...]:
    parts = [part.lower() for part in _PART.findall(token)]
    stems = [_stem(part) for part in parts if part not in _FILLER]
    terms = [_SYNONYM.get(stem, stem) for stem in stems]
    if kind := _KIND.get(_stem("".join(parts))):
        terms.append(kind)
    elif len(parts) > 1:
        terms.append("@" + "".join(parts))
    return tuple(terms)


def terms_of(text: str) -> frozenset[str]:
    return frozenset(term for token in _TOKEN.findall(text) for term in _terms(token))


def read_wording(text: str) -> Wording:
    prose = _NOISE.sub(" ", text[:MAX_TEXT])
    terms = terms_of(_PHRASE.sub(lambda phrase: _PHRASE_WORDS[phrase.lastindex or 0], prose))
    return Wording(
        plain=" ".join(text.casefold().split()).rstrip("."),
        terms=terms,
        names=frozenset(term for term in terms if term[0] == "@"),
        kinds=frozenset(term for term in terms if term[0] == "#"),
    )


def cosine(a, b):
    return len(a & b) / math.sqrt(len(a) * len(b)) if a and b else 0.0
