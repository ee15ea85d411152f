"""What a finding says: its words, the identifiers that it names, and the kinds of defect that it tells of."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

from bot.core.identity import vocabulary

MAX_TEXT = 1_500
"""A finding says what it is at its start."""

NAME, KIND = "@", "#"
"""What a term starts with if it is a whole identifier, or a kind of defect. Other terms are stems."""

_NOISE = re.compile(r"```.*?(?:```|\Z)|https?://\S+|lines? \d+(?:-\d+)?", re.DOTALL)
_TOKEN = re.compile(r"\w+")
_PART = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[^\W\d_A-Z]+\d*|\d+")
_SUFFIX = re.compile(r"(?<=...)(?:ations?|ating|ate[ds]?|ions?|ings?|ie[sd]|ed|ly|es|(?<!s)s|e|y)$")
_PHRASE = re.compile(rf" (?:{'|'.join(vocabulary.PHRASES)})\b")
_FILE = re.compile(r"\.(?:py|rb|java|kt|go|rs|c|cpp|cs|php|[jt]sx?|s?css|html|sql|sh|md|ya?ml|properties)\b")
_LAST_WORD = re.compile(r"[\w-]+\Z")
_SITE = re.compile(r" [iI]n (?:the )?`?([\w.#:]+)")
_FILLER = frozenset(vocabulary.FILLER.split())


def _stem(word: str) -> str:
    stem = _SUFFIX.sub("", word)
    return stem[:-1] if len(stem) > 3 and stem[-1] == stem[-2] else stem


_SYNONYM = {_stem(word): _stem(group.split()[0]) for group in vocabulary.SYNONYMS for word in group.split()}
_KIND = {_stem(word): KIND + kind for kind, words in vocabulary.KINDS.items() for word in words.split()}
_OPPOSITE = {_stem(one): _stem(other) for pair in vocabulary.OPPOSITES for one, other in (pair, pair[::-1])}


@dataclass(frozen=True, slots=True)
class Wording:
    plain: str
    """The text without regard to spacing, letter case or a full stop."""
    words: frozenset[str]
    """As it spells them."""
    sequence: tuple[str, ...]
    terms: frozenset[str]
    names: frozenset[str]
    kinds: frozenset[str]
    placing: frozenset[str]
    """Its identifiers and their parts."""
    sites: frozenset[str]
    """The names that it opens with, or says that the defect is "in"."""
    files: frozenset[str]
    opposites: frozenset[str]
    """The opposites of its terms, where it does not use them too."""


@lru_cache(maxsize=512)
def read_wording(text: str) -> Wording:
    prose = _NOISE.sub(" ", text[:MAX_TEXT])
    words = _TOKEN.findall(prose)
    tokens = [*map(_terms, words), *map(_phrase, _PHRASE.findall(f" {prose.lower()}"))]
    sequence = tuple(chain.from_iterable(tokens))
    terms = frozenset(sequence)
    sites = _sequence(" ".join(_SITE.findall(f" in {prose.removeprefix('The ').removeprefix('In ')}")))
    files = (
        _LAST_WORD.search(prose[max(dot.start() - 60, 0) : dot.start()]) for dot in _FILE.finditer(prose)
    )
    return Wording(
        plain=" ".join(text.casefold().split()).rstrip("."),
        words=frozenset(words),
        sequence=sequence,
        terms=terms,
        names=frozenset([term for term in terms if term[0] == NAME]),
        kinds=frozenset([term for term in terms if term[0] == KIND]),
        placing=frozenset(chain.from_iterable(part for part in tokens if part and part[-1][0] == NAME)),
        sites=frozenset([term for term in sites if term[0] == NAME]),
        files=frozenset([file[0].lower() for file in files if file]),
        opposites=frozenset([_OPPOSITE[term] for term in terms & _OPPOSITE.keys()]) - terms,
    )


@lru_cache(maxsize=1024)
def terms_of(code: str) -> frozenset[str]:
    return frozenset(_sequence(code))


def words_of(code: str) -> frozenset[str]:
    return frozenset(_TOKEN.findall(code)) - _FILLER


def _sequence(text: str) -> tuple[str, ...]:
    return tuple(chain.from_iterable(map(_terms, _TOKEN.findall(text))))


def _phrase(phrase: str) -> tuple[str, ...]:
    words = (word for pattern, word in vocabulary.PHRASES.items() if re.fullmatch(pattern, phrase[1:]))
    return _terms(next(words))[-1:]


@lru_cache(maxsize=8_192)
def _terms(token: str) -> tuple[str, ...]:
    parts = [part.lower() for part in _PART.findall(token)]
    stems = [_stem(part) for part in parts if part not in _FILLER]
    terms = [_SYNONYM.get(stem, stem) for stem in stems]
    if stems and (kind := _KIND.get(_stem("".join(parts)))):
        terms.append(kind)
    elif len(parts) > 1 and not token[0].isdigit():
        terms.append(NAME + "".join(parts))
    return tuple(terms)
