"""The helpers of joker rummy, against searches that try everything."""

import random
from contextlib import suppress
from itertools import combinations, product

import pytest

from referee.errors import IllegalMoveError
from referee.games import joker
from referee.games.joker._cards import FACES, PACK
from referee.games.joker._melds import checked_meld
from tests.referee.games.joker_tables import position
from tests.referee.sizes import short_and_long

LAID_JOKERS = [card for card in FACES if card.startswith("J")]


def every_meld(hand, packs):
    found = set()
    for size in range(3, len(hand) + 1):
        for cards in combinations(hand, size):
            naturals = [card for card in cards if card != "J"]
            if not naturals:
                continue
            suit, rank = FACES[naturals[0]]
            meanings = [f"J={rank}", *(f"J={suit}{other}" for other in range(1, 14))]
            for jokers in product(meanings, repeat=size - len(naturals)):
                with suppress(IllegalMoveError):
                    found.add(checked_meld([*naturals, *jokers], packs))
    return found


@pytest.mark.slow
@pytest.mark.parametrize("packs", [1, 2])
@short_and_long("hands", 4, 20)
def test_find_melds_lists_every_meld_once(packs, hands):
    chance, total = random.Random(packs), 0
    for _ in range(hands):
        low = chance.choice([1, 5, 10])
        near = [card for card in PACK * packs if low <= joker.rank(card) < low + 4]
        hand = chance.sample(near, 5) + ["J"] * chance.randrange(3)
        found = joker.find_melds(hand, packs)
        assert sorted(found) == sorted(every_meld(hand, packs))
        total += len(found)
    assert total > 2.5 * hands


@pytest.mark.slow
@pytest.mark.parametrize("seats", [2, 3])
@short_and_long("hands", 12, 40)
def test_legal_steps_are_exactly_those_that_the_referee_takes(seats, hands):
    chance, kinds = random.Random(seats), set()
    for _ in range(hands):
        cards = chance.sample(PACK * min(seats - 1, 2), 20)
        melds = joker.find_melds([*cards[10:], "J"], min(seats - 1, 2))
        table = [" ".join(meld) for meld in chance.sample(melds, min(len(melds), 4))]
        hand = " ".join(cards[: chance.randint(1, 9)] + ["J"] * chance.randrange(2))
        state = position(hand, table, opened=chance.random() < 0.7, seats=seats)
        view, taken = state.view(1), []
        steps = [("meld", meld) for meld in joker.find_melds(view.hand, view.packs)]
        steps += product(["add", "swap"], range(len(table)), {*view.hand, *LAID_JOKERS})
        for step in steps:
            with suppress(IllegalMoveError):
                joker.after(view, step)
                taken.append(step)
        assert sorted(joker.legal_steps(view)) == sorted(taken)
        assert view == state.view(1)
        kinds |= {step[0] for step in taken}
    assert kinds == {"meld", "add", "swap"}


def test_values():
    assert [joker.value(f"D{rank}") for rank in range(1, 14)] == [*range(1, 11), 10, 10, 10]
    assert [joker.value(card) for card in ("J", "J=S1", "J=13")] == [25, 1, 10]


def test_every_card_parses_as_itself():
    cards = [*FACES, "J"]
    assert joker.parse(",".join(cards).lower()) == cards
    assert joker.parse("a♠ 10d tc hj joker j=j") == ["S1", "D10", "C10", "H11", "J", "J=11"]


@pytest.mark.parametrize("text", ["7", "h", "h14", "h0", "j=", "j=j=7", "77h", "sh7", "x7"])
def test_what_is_no_card_is_named(text):
    with pytest.raises(ValueError, match=f"'{text.upper()}' is not a card"):
        joker.parse(text)


def test_helpers_name_a_card_that_does_not_exist():
    for helper in (joker.find_melds, joker.hand_value, lambda hand: joker.find_swaps(hand, [])):
        with pytest.raises(ValueError, match="'7h' is not a card"):
            helper(["H6", "7h"])
