"""Scores how alike programs are, by the runs of tokens that they share.

Pygments reads the tokens. Every name becomes the same token, and comments and layout are dropped,
so renaming and rewording change nothing. A program is the set of its runs, so neither does order.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, combinations
from pathlib import PurePosixPath
from typing import NamedTuple, TypeAlias

from pygments.lexer import Lexer
from pygments.lexers import get_lexer_for_filename
from pygments.token import Comment, Name, String, _TokenType, is_token_subtype
from pygments.util import ClassNotFound

from worker.runtimes.registry import DEFAULT_RUNTIME

Runs: TypeAlias = dict[int, list[tuple[str, int, int]]]
"""Where each run stands, by its hash: a path, and the first and last line."""

_RUN_TOKENS = 12
_LEAST_RUNS = 30
"""A program counts as having at least this many, since a few lines can agree by chance."""
_MOST_CHARACTERS = 100_000
_LONGEST_LINE = 1000
_DATA_SUFFIXES = {".csv", ".html", ".json", ".md", ".rst", ".toml", ".txt", ".xml", ".yaml", ".yml"}


class Pair(NamedTuple):
    score: float
    first: int
    second: int


@cache
def _lexer(suffix: str) -> Lexer | None:
    try:
        return None if suffix in _DATA_SUFFIXES else get_lexer_for_filename(f"bot{suffix}")
    except ClassNotFound:
        return None


@cache
def _stand_in(kind: _TokenType) -> str | None:
    """What all tokens of a kind become: "" to drop them, or None to keep each as it is."""
    if is_token_subtype(kind, Comment) or is_token_subtype(kind, String.Doc):
        return ""
    if is_token_subtype(kind, Name):
        return "name"
    return "string" if is_token_subtype(kind, String) else None


def _tokens(lexer: Lexer, text: str) -> Iterator[tuple[str, int]]:
    line, last = 1, ""
    for _, kind, value in lexer.get_tokens_unprocessed(text):
        token = value.strip() if (stand_in := _stand_in(kind)) is None else stand_in
        if token and not (token == last == "string"):  # A string comes in several tokens.
            yield (last := token), line
        line += value.count("\n")


def runs_of(files: Mapping[str, str]) -> Runs:
    runs, room = defaultdict(list), _MOST_CHARACTERS
    for path, text in files.items():
        lexer = _lexer(PurePosixPath(path).suffix.lower())
        if lexer is None and len(files) == 1:
            lexer = _lexer(DEFAULT_RUNTIME.suffix)
        if lexer is None or room <= 0:
            continue
        # A very long line is data, and can make a lexer slow.
        code = "\n".join(
            line[: len(line) * (len(line) <= _LONGEST_LINE)] for line in text.split("\n")
        )
        found = list(_tokens(lexer, code[:room] + "\n"))
        room -= len(code)
        tokens = tuple(token for token, _ in found)
        for start in range(len(tokens) - _RUN_TOKENS + 1):
            end = start + _RUN_TOKENS
            runs[hash(tokens[start:end])].append((path, found[start][1], found[end - 1][1]))
    return dict(runs)


def closest_pairs(programs: Sequence[set[int]], most: int, entries: int) -> list[Pair]:
    """The score is the part of the smaller program that is in the other, so padding hides nothing.

    The programs after the first `entries` are not compared with one another.
    """
    counts = Counter(chain.from_iterable(programs))
    places = {run: place for place, run in enumerate(r for r, n in counts.items() if n > 1)}
    bits = [
        _bit_set((places[run] for run in runs if run in places), len(places)) for runs in programs
    ]

    def pair(first: int, second: int) -> Pair:
        size = max(min(len(programs[first]), len(programs[second])), _LEAST_RUNS)
        return Pair((bits[first] & bits[second]).bit_count() / size, first, second)

    pairs = (pair(a, b) for a, b in combinations(range(len(programs)), 2) if a < entries)
    return heapq.nlargest(most, (found for found in pairs if found.score))


def _bit_set(places: Iterable[int], size: int) -> int:
    bits = bytearray(size // 8 + 1)
    for place in places:
        bits[place >> 3] |= 1 << (place & 7)
    return int.from_bytes(bits)


def matching_lines(runs: Runs, shared: Iterable[int]) -> dict[str, list[tuple[int, int]]]:
    """The first and last line of each stretch, by path."""
    stretches: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for path, first, last in sorted({place for run in shared for place in runs[run]}):
        if (own := stretches[path]) and first <= own[-1][1] + 1:
            first, last = own[-1][0], max(own.pop()[1], last)
        own.append((first, last))
    return dict(stretches)
