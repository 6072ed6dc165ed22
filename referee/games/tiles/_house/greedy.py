"""Lays all the sets that its rack can make and extends the table's, but never rearranges."""

from referee.games.tiles import TilesView, best_play
from referee.games.tiles._simple import lay_and_extend


def turn(view: TilesView) -> list[list[str]] | None:
    if not view.opened:
        return best_play(view.table, view.hand, opened=False)
    return lay_and_extend(view.table, view.hand)
