"""The tiles, and how they are written."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from referee.errors import InputError
from referee.narration import join, mark_cards
from referee.wording import brief

Table: TypeAlias = Sequence[Sequence[str]]

COLOURS = "KBOR"
HIGHEST = 13
COPIES = 2
JOKER = "J"
JOKER_PENALTY = 30

NUMBERS = {f"{colour}{n}": n for colour in COLOURS for n in range(1, HIGHEST + 1)} | {JOKER: 0}
# Deals depend on this order.
DECK = tuple(NUMBERS) * COPIES
_PLACES = {tile: place for place, tile in enumerate(NUMBERS)}


def deck(jokers: int) -> list[str]:
    return without(DECK, [JOKER] * (COPIES - jokers))


def checked_tile(tile: object, error: type[InputError] = InputError) -> str:
    if not (isinstance(tile, str) and tile in NUMBERS):
        raise error(
            f"{brief(tile)} is not a tile; a tile is K, B, O or R and a number from 1 to 13, "
            "such as R5, or J for a joker"
        )
    return tile


def checked_tiles(tiles: Iterable[str]) -> list[str]:
    """A checked copy of the tiles that a helper was given."""
    if isinstance(tiles, str) or not isinstance(tiles, Iterable):
        raise InputError(f"expected a list of tiles, not {brief(tiles)}; parse() reads text")
    return [checked_tile(tile) for tile in tiles]


def parse(text: str) -> list[str]:
    """Read tiles in any case, with spaces or commas between them.

    >>> parse("R5 k13, J")
    ['R5', 'K13', 'J']
    """
    if not isinstance(text, str):
        raise InputError(f"parse reads text such as 'R5 K13 J', not {brief(text)}")
    return checked_tiles(text.upper().replace(",", " ").split())


def colour(tile: str) -> str:
    """The tile's letter, which is J for a joker.

    >>> colour("K13"), colour("J")
    ('K', 'J')
    """
    return checked_tile(tile)[0]


def number(tile: str) -> int:
    """The tile's number, which is 0 for a joker.

    >>> number("K13"), number("J")
    (13, 0)
    """
    return NUMBERS[checked_tile(tile)]


def rack_value(tiles: Iterable[str]) -> int:
    """What these tiles cost a player who is left with them.

    >>> rack_value(parse("R5 K13 J"))
    48
    """
    return sum(NUMBERS[tile] or JOKER_PENALTY for tile in checked_tiles(tiles))


def by_colour(tiles: Iterable[str]) -> list[str]:
    return sorted(tiles, key=_PLACES.__getitem__)


def by_number(tiles: Iterable[str]) -> list[str]:
    """Jokers come last."""
    return sorted(by_colour(tiles), key=lambda tile: NUMBERS[tile] or JOKER_PENALTY)


def without(tiles: Iterable[str], removed: Iterable[str]) -> list[str]:
    rest = list(tiles)
    for tile in removed:
        rest.remove(tile)
    return rest


def tally(table: Table) -> Counter[str]:
    return Counter([tile for tiles in table for tile in tiles])


def names(tiles: Iterable[str]) -> str:
    return mark_cards(tiles)


def set_names(table: Table) -> str:
    return join(", ", map(names, table))
