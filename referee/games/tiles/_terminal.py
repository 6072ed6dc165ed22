"""Tile rummy for a person, who changes a draft of the table step by step and then plays it."""

import re

from referee.errors import IllegalMoveError
from referee.game import Move
from referee.games.tiles._best import best_play
from referee.games.tiles._draft import Draft, Pick
from referee.games.tiles._plays import check_play, sets_only_in
from referee.games.tiles._sets import value_of_set
from referee.games.tiles._tiles import by_colour, by_number, checked_tile, names, set_names
from referee.games.tiles._view import TilesView, Turn
from referee.terminal import Console, Dialogue, words
from referee.wording import brief, count

HELP = """\
  r5 r6 r7    make a new set (K black, B blue, O orange, R red, J joker; r5-7 is the same)
  3 r8 r9     add tiles to set 3
  k5@2        a tile comes from your rack, or else from the table; this one is from set 2
  Enter       play the table as it now stands (or: done)
  draw        take a tile instead, or pass once the pool is empty (or: d)
  undo        take back the last step; reset takes back all
  hint        show a play that places the most tiles
  show        show the table and your rack again
A run with a gap or a doubled tile splits by itself. Steps can share a line, with ; between."""

_PICK = re.compile(r"([KBOR]|J)(?:([0-9]{1,2})(?:-\1?([0-9]{1,2}))?)?(?:@([0-9]{1,3}))?")
_NUMBER_FIRST = re.compile(r"^([0-9-]+)([KBOR])")
_SET_NUMBER = re.compile(r"[0-9]{1,3}")


def _picks(word: str) -> list[Pick]:
    match = _PICK.fullmatch(_NUMBER_FIRST.sub(r"\2\1", word))
    if not match:
        raise IllegalMoveError(f"{brief(word)} is not a tile or a command; type help for both")
    letter, first, last, source = match.groups()
    ends = sorted(int(end) for end in (first, last) if end)
    tiles = [f"{letter}{n}" for n in range(ends[0], ends[-1] + 1)] if ends else [letter]
    return [
        Pick(checked_tile(tile, IllegalMoveError), int(source) if source else None)
        for tile in tiles
    ]


class TilesDialogue(Dialogue):
    def __init__(self, console: Console) -> None:
        super().__init__(console)
        self._drafts: list[Draft] = []
        """The turn so far, for undo. It is kept after a refused play, so no work is lost."""

    def tell(self, event: Turn, view: TilesView) -> str:
        tiles = names(event.tiles)
        if event.who == view.you:
            return f"You draw {tiles}." if event.action == "draw" else ""
        actions = {"play": f"places {tiles}", "draw": "draws a tile", "pass": "passes"}
        return f"Seat {event.who} {actions[event.action]}."

    def show(self, asked: str, view: TilesView) -> None:
        if not self._drafts:
            self.say(HELP)
        self._drafts = [Draft(view.hand, view.table)]
        self.say(f"\nRound {view.round}. The pool has {count(view.pool_size, 'tile')}.")
        for seat, size in enumerate(view.rack_sizes):
            if seat != view.you:
                waiting = "" if view.seats_opened[seat] else " and has not opened"
                state = f"holds {count(size, 'tile')}{waiting}" if size else "is out"
                self.say(f"Seat {seat} {state}.")
        if not view.opened:
            self.say(f"To open, lay new sets from your rack worth at least {view.opening}.")
        self._show_draft()

    def _show_draft(self) -> None:
        rack, rows = self._drafts[-1]
        self.say("Table:" if any(rows) else "The table is empty.")
        for number, row in enumerate(rows, 1):
            if row:
                self.say(
                    f"{number:4}: {names(row)}{'' if value_of_set(row) else '   (not a set yet)'}"
                )
        self.say(f"Rack by colour: {names(by_colour(rack))}" if rack else "Your rack is empty.")
        if rack:
            self.say(f"Rack by number: {names(by_number(rack))}")

    def read_move(self, asked: str, view: TilesView) -> Move:
        while True:
            before = self._drafts[-1]
            started = before != self._drafts[0]
            otherwise = "draw" if view.pool_size else "pass"
            line = self.ask(
                "More tiles, Enter to play, or undo? "
                if started
                else f"Tiles to lay, {otherwise} or help? "
            )
            steps = [typed for step in line.split(";") if (typed := words(step.replace(":", " ")))]
            try:
                for typed in steps or [["DONE"]]:
                    if typed == ["DONE"]:
                        return self._finished_table(view)
                    if self._wants_to_draw(typed):
                        return None
                    self._take_step(typed, view)
            except IllegalMoveError:
                if self._drafts[-1] != before:
                    self._show_draft()
                raise
            if self._drafts[-1] != before:
                self._show_draft()

    def _finished_table(self, view: TilesView) -> Move:
        table = self._drafts[-1].table()
        check_play(view.table, view.hand, table, view.opened, view.opening)
        return table

    def _wants_to_draw(self, typed: list[str]) -> bool:
        if typed == ["D"] and self._drafts[-1] != self._drafts[0]:
            raise IllegalMoveError("type done to play your changes, or draw to give them up")
        return typed in (["D"], ["DRAW"], ["P"], ["PASS"])

    def _take_step(self, typed: list[str], view: TilesView) -> None:
        match typed:
            case ["HELP" | "H" | "?"]:
                self.say(HELP)
            case ["SHOW"]:
                self._show_draft()
            case ["HINT"]:
                self.say(_hint(view))
            case ["UNDO" | "U" | "RESET"] if len(self._drafts) == 1:
                raise IllegalMoveError("there is nothing to take back")
            case ["UNDO" | "U"]:
                self._drafts.pop()
            case ["RESET"]:
                del self._drafts[1:]
            case _:
                target = int(typed.pop(0)) if _SET_NUMBER.fullmatch(typed[0]) else None
                if not typed:
                    raise IllegalMoveError(f"name the tiles to add too, as in: {target} r8")
                picks = [pick for word in typed for pick in _picks(word)]
                self._drafts.append(self._drafts[-1].moved(picks, target))


def _hint(view: TilesView) -> str:
    table = best_play(view.table, view.hand, view.opened, view.opening)
    if table is None:
        return "You have no play."
    placed = check_play(view.table, view.hand, table, view.opened, view.opening)
    return f"You can place {names(placed)}, making {set_names(sets_only_in(table, view.table))}."


DIALOGUE = TilesDialogue
