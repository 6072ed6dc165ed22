"""Score sheets add up to the payoffs, and hints name no card that the seat cannot see."""

from collections import Counter
from random import Random

import pytest

from referee.errors import GameError
from referee.explanations import explain_hint, explain_score
from referee.games import NAMES, get_game
from referee.rules import Rules, Zone
from referee.rules._game import game_from
from referee.tabletop import position

MINUS = "\N{MINUS SIGN}"


def finished(name, seats, seed, **options):
    game = get_game(name)
    state = game.start(str(seed), seats, game.read_options(options))
    state.play_out(Random(seed))
    return state, explain_score(game, state)


def number(line):
    return float(line["value"].replace(MINUS, "-"))


def paid(sheet, seats):
    totals = [0] * seats
    for line in sheet["lines"]:
        if " pays " in line["words"]:
            payer, payee = (mark[3] for mark in line["marks"])
            totals[payer] -= number(line)
            totals[payee] += number(line)
    return totals


@pytest.mark.parametrize(
    ("name", "seats", "options"),
    [
        ("rummy", 3, {}),
        ("rummy", 2, {"wrap": True}),
        ("rummy", 2, {"last_round": 1}),
        ("joker", 3, {}),
        ("joker", 4, {"last_round": 2}),
        ("tiles", 3, {}),
    ],
)
def test_the_payments_give_the_payoffs(name, seats, options):
    for seed in range(5):
        state, sheet = finished(name, seats, seed, **options)
        assert paid(sheet, seats) == state.payoffs()
        assert sheet["winners"] == [s for s, payoff in enumerate(state.payoffs()) if payoff > 0]


def test_places_and_rounds_give_the_payoffs():
    state, sheet = finished("tiles", 4, 1, play_on=True)
    assert list(map(number, sheet["lines"][4:])) == state.payoffs()
    state, sheet = finished("dice", 1, 1)
    dealing, discarding, score = map(number, sheet["lines"])
    assert [-dealing - discarding] == [score] == state.payoffs()


def test_tarots_lines_add_up_to_what_each_defender_pays():
    tarot, told = get_game("tarot"), ""
    for seed in range(90):
        seats = 3 + seed % 3
        state, rng = tarot.start(str(seed), seats, {}), Random(seed)
        while state.asked:
            state.apply(
                state.legal()[-1] if state.asked == "handful" else rng.choice(state.legal())
            )
        sheet = explain_score(tarot, state)
        assert paid(sheet, seats) == state.payoffs()
        if state.score is None:
            continue
        taken, target, margin, stake, *parts, total = (
            number(line) for line in sheet["lines"] if " pays " not in line["words"]
        )
        assert 0 <= margin - abs(taken - target) <= 0.5
        assert (stake, sum(parts), total) == (25 + margin, total, state.score.unit)
        assert (set(sheet["winners"]) == set(state.score.attack)) == (total > 0)
        told += str(sheet)
    assert all(bonus in told for bonus in ("handful", "petit", "slam"))


def test_a_deal_that_everyone_passes_says_so():
    tarot = get_game("tarot")
    state = tarot.start("1", 4, {})
    for _ in range(4):
        state.apply("pass")
    sheet = explain_score(tarot, state)
    assert (sheet["summary"]["words"][:15], sheet["winners"]) == ("Everyone passed", [])


@pytest.mark.parametrize("name", NAMES)
def test_a_hint_names_only_cards_that_the_seat_can_see(name):
    game, rng, named = get_game(name), Random(1), 0
    state = game.start("1", game.seats_for(game.ladder_bots), game.read_options({}))
    for _ in range(40):
        if state.asked is None:
            break
        seen = {c for zone in state.zones() if state.seat in zone.seen_by for c in zone.cards}
        for move in (rng.choice(state.legal()), made := state.quick_move(rng)):
            cards = {m[3] for m in explain_hint(game, state, move)["marks"] if m[2] == "card"}
            assert {card for card in cards if "=" not in str(card)} <= seen
            named += len(cards)
        state.apply(made)
    assert named


@pytest.mark.parametrize(
    ("name", "options"), [("tiles", {"opening": 1}), ("joker", {"opening": 1}), ("tarot", {})]
)
def test_a_hint_points_at_the_very_cards_that_leave_the_hand(name, options):
    def hand(state, seat):
        return Counter(position(state, seat)["zones"][f"seat {seat}"])

    game, rng, differing = get_game(name), Random(1), 0
    state = game.start("1", game.seats_for(game.ladder_bots), game.read_options(options))
    for _ in range(40):
        if state.asked is None:
            break
        seat, move = state.seat, state.quick_move(rng)
        hint, before = explain_hint(game, state, move), hand(state, seat)
        state.apply(move)
        assert Counter(hint["cards"]) == before - hand(state, seat)
        differing += hint["cards"] != [m[3] for m in hint["marks"] if m[2] == "card"]
    assert differing or name == "tarot"


def test_a_bid_is_told_as_a_term():
    game = get_game("tarot")
    hint = explain_hint(game, game.start("1", 4, {}), "garde_sans")
    assert (hint["words"], hint["marks"]) == ("bids garde sans", [[5, 15, "term", "garde sans"]])


class Plain(Rules):
    seats = 3

    def setup(self):
        self.stock = ["S7"]

    def legal(self):
        return ["draw"]

    def play(self, move):
        self.asked = None

    def payoffs(self):
        return [2, 1, -3]

    def zones(self):
        yield Zone("stock", self.stock, [])

    def describe(self, move):
        return "draws S7"


def sheet_of(kind):
    game = game_from("plain", "referee.defaults", [kind])
    state = game.start("1", 3, {})
    assert explain_hint(game, state, "draw")["words"] == "chooses draw"
    state.apply("draw")
    return explain_score(game, state)


def test_any_game_has_a_sheet_and_may_fill_it_in():
    class Explained(Plain):
        def explain_score(self):
            yield "seat 1 held S7", 7

        def winning_seats(self):
            return [0, 1]

    class Wrong(Plain):
        def winning_seats(self):
            return [3]

    plain, explained = sheet_of(Plain), sheet_of(Explained)
    assert (plain["summary"]["words"], plain["winners"]) == ("The highest score wins.", [0])
    marks = [[0, 6, "seat", 1], [12, 14, "card", "S7"]]
    assert explained["lines"] == [{"words": "seat 1 held S7", "marks": marks, "value": "7"}]
    assert explained["winners"] == [0, 1]
    with pytest.raises(GameError, match=r"winning_seats gave \[3\]"):
        sheet_of(Wrong)
