"""The steps of a turn. The referee, bots and the terminal all check them here."""

from collections.abc import Sequence
from typing import TypeVar

from referee.errors import IllegalMoveError
from referee.games.joker._cards import (
    JOKER,
    RANKS,
    checked_card,
    hand_value,
    is_joker,
    names,
    without,
)
from referee.games.joker._melds import (
    Meld,
    Step,
    checked_meld,
    find_additions,
    find_melds,
    find_swaps,
    joker_for,
    replacers,
)
from referee.games.joker._view import Event, View
from referee.narration import mark_card, mark_index, phrase
from referee.wording import brief

T = TypeVar("T")


def legal_steps(view: View) -> list[Step]:
    """Every step that may come next in the turn: swaps, then melds, then additions.

    >>> hand = ("S2", "H2", "D2", "H10", "H11", "H12")
    >>> legal_steps(View(0, 1, hand, (), (), 30, (6, 11), (False, False), 1, ()))
    [('meld', ('H10', 'H11', 'H12'))]
    """
    hand, opened = view.hand, view.opened[view.you]
    melds: list[Step] = [
        ("meld", meld)
        for meld in find_melds(hand, view.packs)
        if len(meld) < len(hand) and (opened or hand_value(meld) >= view.opening)
    ]
    if not opened:
        return melds
    additions = find_additions(hand, view.table, view.packs) if len(hand) > 1 else []
    return [*find_swaps(hand, view.table), *melds, *additions]


def after(view: View, step: object) -> View:
    """The view once the step is made. Raises ValueError, naming the rule, if it is illegal.

    >>> view = View(0, 1, ("S2", "H10", "H12", "J"), (), (), 30, (4, 11), (False, False), 1, ())
    >>> view = after(view, ("meld", ("H10", "J=H11", "H12")))
    >>> view.hand, view.table
    (('S2',), (('H10', 'J=H11', 'H12'),))
    """
    match step:
        case ["meld", [*cards]]:
            return _lay(view, cards)
        case ["add" | "swap" as action, number, card]:
            change = _add if action == "add" else _swap
            return change(view, meld_number(view, number), checked_card(card))
    raise IllegalMoveError(
        f"{brief(step)} is not a step; a step is ['meld', cards], "
        "['add', meld number, card] or ['swap', meld number, card]"
    )


def step_of(event: Event) -> list[str | int | list[str]]:
    """A step as a record keeps it."""
    assert event.meld is not None
    if event.action == "meld":
        return ["meld", list(event.cards)]
    return [event.action, event.meld, *event.cards]


def meld_number(view: View, number: object) -> int:
    if type(number) is not int or number not in range(len(view.table)):
        there = f"the melds are 0 to {len(view.table) - 1}" if view.table else "the table is empty"
        raise IllegalMoveError(f"there is no meld {brief(number)}: {there}")
    return number


def _lay(view: View, given: Sequence[object]) -> View:
    if len(given) > len(RANKS):
        raise IllegalMoveError(f"no meld has {len(given):,} cards")
    cards = [checked_card(card) for card in given]
    hand = without(view.hand, cards)
    meld = checked_meld(cards, view.packs)
    if not view.opened[view.you] and hand_value(meld) < view.opening:
        raise IllegalMoveError(
            phrase(
                "a first meld must by itself be worth at least {}, and {} is worth {}",
                view.opening,
                names(meld),
                hand_value(meld),
            )
        )
    return _view_after(view, hand, meld, Event(view.you, "meld", meld, len(view.table)))


def _add(view: View, number: int, card: str) -> View:
    _check_opened(view, phrase("adding {}", mark_card(card)))
    hand = without(view.hand, [card])
    try:
        meld = checked_meld([*view.table[number], card], view.packs)
    except IllegalMoveError as reason:
        raise IllegalMoveError(
            phrase("{} does not fit meld {}, since {}", mark_card(card), mark_index(number), reason)
        ) from None
    return _view_after(view, hand, meld, Event(view.you, "add", (card,), number))


def _swap(view: View, number: int, card: str) -> View:
    _check_opened(view, phrase("taking a joker for {}", mark_card(card)))
    hand, old = without(view.hand, [card]), view.table[number]
    if not any(card in replacers(joker) for joker in old if is_joker(joker)):
        raise IllegalMoveError(
            phrase(
                "no joker stands for {} in meld {}, {}",
                mark_card(card),
                mark_index(number),
                names(old),
            )
        )
    cards = list(old)
    cards[cards.index(joker_for(card, old))] = card
    meld = checked_meld(cards, view.packs)
    return _view_after(view, (*hand, JOKER), meld, Event(view.you, "swap", (card,), number))


def _check_opened(view: View, action: str) -> None:
    if not view.opened[view.you]:
        raise IllegalMoveError(
            phrase("{} comes only after a first meld worth at least {}", action, view.opening)
        )


def _view_after(view: View, hand: tuple[str, ...], meld: Meld, event: Event) -> View:
    assert event.meld is not None
    if not hand:
        raise IllegalMoveError(
            phrase("laying {} would leave no card to discard", names(event.cards))
        )
    return View(
        you=view.you,
        round=view.round,
        hand=hand,
        table=replaced(view.table, event.meld, meld),
        pile=view.pile,
        stock_size=view.stock_size,
        hand_sizes=replaced(view.hand_sizes, view.you, len(hand)),
        opened=replaced(view.opened, view.you, True),
        packs=view.packs,
        history=(*view.history, event),
        opening=view.opening,
        jokers=view.jokers,
        last_round=view.last_round,
    )


def replaced(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    """`items` with `item` at `index`, which may be one past the end."""
    return (*items[:index], item, *items[index + 1 :])
