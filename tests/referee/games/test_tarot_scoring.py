"""The score of a deal of French Tarot: published cases, rare ones, and random play."""

import json
from pathlib import Path

import pytest

from referee.games.tarot import OUDLERS, Handful, Trick, half_points, parse, score_deal
from referee.games.tarot._scoring import handful_bonus, margin_of, shares, slam_bonus, unit_score
from tests.referee.games.tarot_deals import built, finish, lay, random_positions, run, taken

CASES = Path(__file__).parents[4] / "shared/cases/tarot.json"
LOW_SPADES = run("S", 1, 6)


@pytest.fixture
def cases():
    if not CASES.exists():
        pytest.skip("the published cases are absent")
    return json.loads(CASES.read_text(encoding="utf-8"))


def test_the_published_scoring_examples(cases):
    assert cases["scoring_examples"]
    for case in cases["scoring_examples"]:
        if "points" in case:
            assert margin_of(2 * case["points"], case["oudlers"]) == case["margin"]
        handful = (
            handful_bonus({"simple": 10}[case["handful"]["size"]], 4) if case["handful"] else 0
        )
        petit = {"taker": 1, "defence": -1, None: 0}[case["petit_au_bout"]]
        slam = {"announced_made": slam_bonus([True], announced=True), None: 0}[case["slam"]]
        unit = unit_score(case["contract"], case["margin"], handful, petit, slam)
        expected = case["expected"]
        assert unit == expected["unit_score"]
        assert shares(unit, [0], 4) == [expected["taker"], *[expected["each_defender"]] * 3]


def test_the_published_half_points(cases):
    assert cases["half_points"]
    for case in cases["half_points"]:
        assert margin_of(int(2 * case["points"]), case["oudlers"]) == case["expected_margin"]


def test_the_published_deals(cases):
    assert cases["deals"]
    for case in cases["deals"]:
        terms = {name: case[name] for name in ("taker", "contract", "leader", "slam")}
        tricks, aside = [parse(trick) for trick in case["tricks"]], parse(case["set_aside"])
        assert score_deal(**terms, tricks=tricks, set_aside=aside) == case["unit_score"]
        as_text = score_deal(**terms, tricks=case["tricks"], set_aside=case["set_aside"])
        assert as_text == case["unit_score"]


@pytest.mark.parametrize(("oudlers", "target"), [(0, 56), (1, 51), (2, 41), (3, 36)])
def test_the_exact_target_wins_and_an_odd_half_point_goes_to_the_winners(oudlers, target):
    margins = [margin_of(2 * target + halves, oudlers) for halves in range(-3, 4)]
    assert margins == [-2, -1, -1, 0, 1, 1, 2]
    assert unit_score("prise", 0, 0, 0, 0) == 25


@pytest.mark.parametrize(("announced", "bonus"), [(False, 200), (True, 400)])
def test_the_excuse_led_to_the_last_trick_completes_a_slam(announced, bonus):
    state = taken(built(run("T", 6, 21) + "T1 EX", dog=LOW_SPADES), "garde_sans", announced)
    score = finish(state, keep="T1 EX")
    assert (state.history[-2].cards[0], state.history[-2].winner) == ("EX", 0)
    assert (score.attack_half_points, score.oudlers, score.petit) == (182, 3, 1)
    assert score.unit == (25 + 55) * 4 + 40 + bonus


def test_t1_two_tricks_before_a_winning_excuse_earns_nothing():
    state = taken(built(run("T", 6, 21) + "T1 EX"), "garde_sans", False)
    assert finish(state, keep="T1 T6 EX").petit == 0


def test_a_side_that_takes_no_trick_keeps_the_excuse_worth_4():
    score = finish(taken(built(run("T", 4, 21), "EX"), "garde_sans", False))
    assert (score.attack_half_points, score.defence_half_points, score.oudlers) == (174, 8, 2)
    assert score.unit == (25 + 46) * 4 + 200


def test_a_side_that_takes_no_trick_loses_the_excuse_in_the_last():
    score = finish(taken(built(run("T", 4, 21), "EX"), "garde_sans", False), keep="EX")
    assert (score.attack_half_points, score.oudlers) == (182, 3)


@pytest.mark.parametrize(
    ("contract", "kept", "unit"), [("garde_sans", 6, -312), ("garde_contre", 0, -486)]
)
def test_the_defence_makes_a_slam(contract, kept, unit):
    state = built(run("T", 4, 21), "", "EX", dog=LOW_SPADES)
    score = finish(taken(state, contract, False, taker=1))
    assert (score.attack_half_points, score.slam_bonus, score.unit) == (kept, -200, unit - 200)


def test_the_defence_too_wins_the_last_trick_of_a_slam_with_the_excuse():
    state = taken(built(run("T", 6, 21) + "T1 EX"), "garde_contre", False, taker=1)
    score = finish(state, keep="T1 EX")
    assert (score.attack_half_points, score.petit) == (0, -1)
    assert score.unit == -(25 + 56) * 6 - 60 - 200


def test_a_missed_slam_costs_200_once():
    assert slam_bonus([True, False], announced=False) == 0
    assert slam_bonus([True, False], announced=True) == -200
    assert slam_bonus([False, False], announced=True) == -200


def test_the_excuse_led_to_the_last_trick_without_a_slam_is_lost():
    state = built(run("T", 5, 20) + "T1 EX", "T21", dog=LOW_SPADES)
    taken(state, "garde_sans", True)
    score = finish(state, keep="T1 EX")
    assert state.history[-2].cards[0] == "EX"
    assert state.history[-2].winner != 0
    assert (score.oudlers, score.petit, score.slam_bonus) == (1, 0, -200)


def test_the_excuse_changes_side_even_when_its_own_side_takes_the_last_trick():
    state = built(run("T", 4, 21), "", "EX", dog=LOW_SPADES)
    score = finish(taken(state, "garde_contre", False, taker=1), keep="EX")
    assert (score.attack_half_points, score.oudlers, score.margin) == (9, 1, -47)


@pytest.mark.parametrize(
    ("players", "sizes"), [(3, (13, 15, 18)), (4, (10, 13, 15)), (5, (8, 10, 13))]
)
@pytest.mark.parametrize("taker", [0, 1])
def test_a_handful_pays_the_winning_side_whoever_showed_it(players, sizes, taker):
    def score(size):
        state = built(run("T", 22 - sizes[-1], 21), dog="S14", players=players)
        taken(state, "garde_sans", *["S14"] * (players == 5), False, taker=taker)
        state.apply(parse(run("T", 22 - size, 21)))
        return finish(state)

    plain = score(0)
    assert (plain.margin >= 0) == (taker == 0)
    sign = 1 if taker == 0 else -1
    assert [sign * (score(size).unit - plain.unit) for size in sizes] == [20, 30, 40]


def terms_of(state):
    tricks = [event for event in state.history if isinstance(event, Trick)]
    return {
        "taker": state.taker,
        "contract": state.contract,
        "leader": tricks[0].leader,
        "tricks": [list(trick.cards) for trick in tricks],
        "set_aside": state.dog + state.discard,
        "slam": state.slam,
        "handfuls": {e.seat: e.cards for e in state.history if isinstance(e, Handful)},
    }


def won_by(state, seat):
    return [card for trick in state.tricks if trick.winner == seat for card in trick.cards]


def attack_pile(state):
    """The attack's cards as they would lie on a real table, where no side has made a slam."""
    attack, terms = state.score.attack, terms_of(state)
    pile = [card for seat in attack for card in won_by(state, seat) if card != "EX"]
    pile += terms["set_aside"] if state.contract != "garde_contre" else []
    for number, trick in enumerate(e for e in state.history if isinstance(e, Trick)):
        if "EX" in trick.cards:
            ours = (trick.leader + trick.cards.index("EX")) % state.players in attack
            if number == len(terms["tricks"]) - 1:
                return pile if ours else [*pile, "EX"]
            if ours and trick.winner not in attack:
                pile.remove(min(pile, key=half_points))
            pile += ["EX"] if ours else ["S1"] * (trick.winner in attack)
    return pile


@pytest.mark.parametrize("players", [3, 4, 5])
def test_every_played_deal_accounts_for_91_points(players):
    played = 0
    for seed in range(150):
        *_, state = random_positions(players, seed)
        if not (score := state.score):
            continue
        played += 1
        assert score.attack_half_points + score.defence_half_points == 2 * 91
        if any(won_by(state, seat) for seat in score.attack):
            pile = attack_pile(state)
            assert sum(map(half_points, pile)) == score.attack_half_points
            assert sum(card in OUDLERS for card in pile) == score.oudlers
        last = state.history[-2]
        assert score.petit == ("T1" in last.cards) * (1 if last.winner in score.attack else -1)
        payoffs = state.payoffs()
        assert payoffs[state.taker] == score.unit * (players - 1 - 2 * (len(score.attack) - 1))
        assert sum(payoffs) == 0
        if players == 4:
            assert score_deal(**terms_of(state)) == score.unit
    assert played > 100


@pytest.fixture
def terms():
    state = built(run("T", 4, 21), "T1 T2", "T3", "EX", dog=LOW_SPADES)
    finish(lay(taken(state, "garde", parse(LOW_SPADES), False), "T21 T1 T3 EX"))
    return terms_of(state)


def test_score_deal_takes_a_slam_and_handfuls(terms):
    terms |= {"slam": True, "handfuls": {0: run("T", 4, 13)}}
    assert score_deal(**terms) == (25 + 46) * 2 + 20 + 400


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"taker": 4}, "taker is a seat from 0 to 3, not 4"),
        ({"leader": "0"}, "leader is a seat"),
        ({"contract": "pass"}, "contract is one of prise"),
        ({"slam": "no"}, "slam is True or False"),
        ({"slam": True, "taker": 1}, "trick 1: a taker who announces a slam leads"),
        ({"set_aside": "S1"}, "set_aside is 6 cards, not 1"),
        ({"set_aside": "S1 S2 S3 S4 S5 T20"}, "trick 2: T20 is also in set_aside"),
        ({"tricks": None}, "tricks is a list"),
        ({"tricks": []}, "trick 1 is missing"),
        ({"tricks": ["S7 S8 S9"]}, "trick 1: a trick is 4 cards, not 3"),
        ({"tricks": ["S7 S8 S9 S99"]}, "trick 1: 'S99' is not a card"),
        ({"tricks": ["S7 S8 S9 H1", "H1 H2 H3 H4"]}, "trick 2: H1 is also in trick 1"),
        ({"handfuls": {1: "T1 T2"}}, "the handful of seat 1: a handful is exactly 10"),
        ({"handfuls": {7: "T1"}}, "a key of handfuls is a seat"),
        ({"handfuls": ["T1"]}, "handfuls maps seats to cards"),
    ],
)
def test_score_deal_refuses_bad_terms(terms, change, reason):
    with pytest.raises(ValueError, match=reason):
        score_deal(**terms | change)


@pytest.mark.parametrize(
    ("one", "other", "reason"),
    [
        ("T2", (9, 1), "trick 2, seat 1: .* you must follow suit in trumps; choose from T2"),
        ("S1", "H14", "set_aside: H14 is a king"),
        ("T2", (1, 2), "the deal is void: T1 is the only trump of seat 1"),
    ],
)
def test_score_deal_refuses_a_deal_that_breaks_a_rule(terms, one, other, reason):
    other = other if isinstance(other, str) else terms["tricks"][other[0]][other[1]]
    for cards in (*terms["tricks"], terms["set_aside"]):
        cards[:] = [{one: other, other: one}.get(card, card) for card in cards]
    with pytest.raises(ValueError, match=reason):
        score_deal(**terms)
