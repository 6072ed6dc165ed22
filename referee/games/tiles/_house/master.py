"""Holds its tiles back until it can go out, and sheds them when a rival is about to.

Against one rival, an empty pool leaves nothing hidden. It then gets below the rival's rack while
keeping the tiles that the rival needs to go out.
"""

import random
from typing import Any

from referee.games.tiles import (
    JOKER,
    TilesView,
    best_play,
    can_go_out,
    check_play,
    rack_value,
)
from referee.search import legal_moves, sample

FEW_TILES = 3
LAST_ROUNDS = 2
"""It opens when the pool has this many rounds left, since an opening cannot use the table."""
SMALLEST_BATCH, LARGEST_BATCH = 2, 16
"""Tiles are tried in batches, since each try takes a search."""
MOST_SEARCHES = 2
"""For a lower rack, in one game. That bounds its time."""

searches_left = MOST_SEARCHES


def newgame(you: int, hand: list[str]) -> None:
    global searches_left
    searches_left = MOST_SEARCHES


def act(view: TilesView) -> Any:
    rivals = [seat for seat, size in enumerate(view.rack_sizes) if size and seat != view.you]
    is_ending = view.pool_size <= LAST_ROUNDS * (len(rivals) + 1)
    if can_go_out(view.table, view.hand):
        return best_play(view.table, view.hand) if view.opened else smallest_opening(view)
    if not view.pool_size and view.opened and len(rivals) == 1:
        return duel(view, rivals[0])
    if any(view.rack_sizes[seat] <= FEW_TILES for seat in rivals):
        return best_play(view.table, view.hand, view.opened, view.opening)
    if is_ending and not view.opened:
        return smallest_opening(view)
    if not view.pool_size or (not is_ending and any(is_ready(view, seat) for seat in rivals)):
        return best_play(view.table, view.hand, view.opened, view.opening)
    return None


def is_ready(view: TilesView, seat: int) -> bool:
    """A seat that has hoarded many tiles opens only in order to go out."""
    actions = [turn.action for turn in view.history if turn.who == seat]
    return actions[-1:] == ["play"] and actions.count("play") == 1 and view.rack_sizes[seat] > 20


def smallest_opening(view: TilesView) -> Any:
    """The one that gives the rivals least to build on, unless one goes out."""

    def given(table: Any) -> int:
        placed = check_play(view.table, view.hand, table, opened=False, opening=view.opening)
        return 0 if len(placed) == len(view.hand) else len(placed) + 9 * placed.count(JOKER)

    return min(legal_moves(view)[1:], key=given, default=None)


def duel(view: TilesView, rival: int) -> Any:
    """When both pass, the lower rack wins."""
    global searches_left
    theirs = list(sample(view, random.Random(0)).view(rival).hand)
    if can_go_out(view.table, theirs):
        return best_play(view.table, view.hand)
    if rack_value(view.hand) < rack_value(theirs):
        return None
    tiles = list(view.hand)
    while searches_left and (play := best_play(view.table, spare_tiles(view, tiles, theirs))):
        searches_left -= 1
        if not can_go_out(play, theirs):
            return play
        # It was a spare tile that found no place that kept the rival in.
        tiles = check_play(view.table, view.hand, play)
    return best_play(view.table, view.hand)


def spare_tiles(view: TilesView, tiles: list[str], theirs: list[str]) -> list[str]:
    """Those that the rival could be given and still not go out, trying the dearest first."""
    spare: list[str] = []

    def give(batch: list[str]) -> None:
        if len(batch) <= LARGEST_BATCH and not can_go_out(view.table, [*theirs, *spare, *batch]):
            spare.extend(batch)
        elif len(batch) > SMALLEST_BATCH:
            give(batch[: len(batch) // 2])
            give(batch[len(batch) // 2 :])

    give(sorted(tiles, key=lambda tile: -rack_value([tile])))
    return spare
