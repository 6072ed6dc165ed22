import json
import math
import random
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

from referee.scoring import OFFENDER
from referee.stats import ELO_PER_LOGIT, Z95, Rating, Tally, fit, fit_tallies, llr, rank_ranges
from referee.stats._graph import Graph
from tests.ratings.coverage import SETTINGS, coverage, identical_ranks
from tests.ratings.simulated import Ladder, field

CASES = Path(__file__).parents[3] / "shared/cases/ratings.json"


@pytest.fixture
def cases():
    if not CASES.exists():
        pytest.skip("the reference cases are not here")
    return json.loads(CASES.read_text())


def width(rating):
    return rating.high - rating.low


def ranks(ratings):
    return {name: rank.rank for name, rank in rank_ranges(ratings).items()}


def assert_same(ratings, others, within=1e-4):
    assert ratings.keys() == others.keys()
    assert np.allclose([ratings[n] for n in others], list(others.values()), rtol=0, atol=within)


def test_fit_matches_the_published_baseball_fit(cases):
    ratings = fit([(a, b, w, 0, lost) for a, b, w, lost in cases["games"]], "Baltimore", prior=0)
    assert ratings["Baltimore"][:3] == (1500, 1500, 1500)
    for team, expected in cases["expected"].items():
        rating = ratings[team]
        assert rating.elo == pytest.approx(1500 + ELO_PER_LOGIT * expected["ability"], abs=0.1)
        assert width(rating) / (2 * Z95 * ELO_PER_LOGIT) == pytest.approx(expected["se"], rel=0.1)


def test_llr_matches_the_published_case(cases):
    case = cases["sequential_test"]
    found = llr(*(case[key] for key in ("wins", "draws", "losses", "elo0", "elo1")))
    assert found == pytest.approx(case["expected_llr"], rel=0.01)


def test_llr_has_its_closed_forms():
    score = 1 / (1 + 10 ** (-20 / 400))
    binomial = 60 * math.log(2 * score) + 40 * math.log(2 - 2 * score)
    assert llr(60, 0, 40, 0, 20) == pytest.approx(binomial)
    assert llr(50, 0, 0, 0, 20) == pytest.approx(50 * math.log(2 * score))
    assert llr(0, 50, 0, 0, 20) == pytest.approx(50 * math.log(2 - 2 * score))
    assert llr(30, 9, 20, 5, 20) == pytest.approx(llr(20, 9, 30, -5, -20))


@pytest.mark.parametrize(("seats", "bots"), [(2, 12), (4, 12), (2, 320)])
def test_order_seating_and_start_change_nothing(seats, bots):
    ladder = Ladder(field(bots, seed=1), seed=1, ties=0.3)
    for _ in range(5 * bots):
        ladder.play(ladder.chance.sample(range(bots), seats), 30)
    tallies = ladder.tallies()
    mixed = [Tally(t.bots[::-1], t.pattern[::-1], t.deals, t.squares) for t in tallies]
    ladder.chance.shuffle(mixed)
    start = {bot: ladder.chance.uniform(-9000, 9000) for bot in range(bots + 5)}
    assert_same(fit_tallies(tallies, 0), fit_tallies(mixed, 0, start=start))


def test_the_choice_of_anchor_only_shifts_the_ratings():
    rows = [("a", "b", 30, 5, 10), ("b", "c", 20, 0, 0), ("a", "c", 9, 1, 1)]
    one, other = fit(rows, "a", prior=1), fit(rows, "c", prior=1)
    for name in "abc":
        assert one[name].elo - one["b"].elo == pytest.approx(other[name].elo - other["b"].elo)
        assert one[name].error == pytest.approx(other[name].error)


def test_large_graphs_agree_with_plain_linear_algebra():
    dice, size = np.random.default_rng(0), 401
    first, second = np.nonzero(np.triu(dice.random((size, size)) < 0.05, 1))
    graph, weights = Graph(size, first, second), dice.uniform(0.1, 100, len(first))
    expected = np.linalg.inv(graph.laplacian(weights)[1:, 1:])
    assert np.allclose(graph.inverse(weights)[1:, 1:], expected)
    target = graph.net(dice.normal(size=len(first)))
    assert np.allclose(graph.solve(weights, target)[1:], expected @ target[1:], atol=1e-4)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["two seats, 5% ties", "two seats, 80% ties", "four seats"])
def test_intervals_cover_the_truth(name):
    intervals, boards = coverage(SETTINGS[name], runs=400)
    assert 0.93 <= intervals <= 0.97
    assert boards >= 0.95


@pytest.mark.parametrize("deals", [1, 20, 4000, 10**7])
def test_one_sided_results_are_finite_and_wide(deals):
    ratings = fit([("best", "mid", deals, 0, 0), ("worst", "mid", 0, 0, deals)], "mid")
    assert 1500 < ratings["best"].elo < 5000
    assert ratings["worst"].elo == pytest.approx(3000 - ratings["best"].elo)
    assert width(ratings["best"]) > 800


@pytest.mark.parametrize("deals", [1, 20, 4000])
def test_a_bot_that_only_ties_might_still_win_a_rare_deal(deals):
    copy = fit([("copy", "anchor", 0, deals, 0)], "anchor")["copy"]
    with_a_win = fit([("copy", "anchor", 1, deals, 0)], "anchor")["copy"]
    assert copy.elo == 1500
    assert with_a_win.elo < copy.high


def test_empty_and_unconnected_ladders():
    assert list(fit([], "anchor")) == ["anchor"]
    assert rank_ranges({}) == {}
    ratings = fit([("a", "b", 700, 0, 300), ("c", "anchor", 50, 0, 50)], "anchor")
    assert ratings["a"].elo - ratings["b"].elo == pytest.approx(147, abs=1)
    assert width(ratings["a"]) > 2000 > 200 > width(ratings["c"])
    assert rank_ranges(ratings)["c"][1:] == (1, 4)


@pytest.mark.parametrize("link", [[], [("a", "anchor", 3, 0, 2)], [("b", "anchor", 500, 0, 0)]])
def test_a_badly_linked_anchor_widens_intervals_but_not_ranks(link):
    ratings = fit([("a", "b", 600, 0, 400), ("b", "c", 600, 0, 400), *link], "anchor")
    assert min(width(ratings[name]) for name in "abc") > 500
    assert ratings.pop("anchor").error > 100
    assert ranks(ratings) == {"a": 1, "b": 2, "c": 3}


def test_the_prior_does_not_drag_a_strong_field_to_the_anchor():
    rows = [(bot, (bot + 1) % 300, 50, 0, 50) for bot in range(300)] + [(0, "anchor", 900, 0, 100)]
    assert fit(rows, "anchor", prior=0.5)[0].elo == pytest.approx(1500 + 382, abs=3)


def test_two_far_groups_have_a_doubtful_gap_and_sure_inner_ranks():
    rows = [((g, 0), (g, i), 300 + 400 * (i > 1), 0, 700) for g in "AB" for i in range(1, 40)]
    rows = [(a, b, 10 * wins, 0, 10 * losses) for a, b, wins, _, losses in rows]
    ratings = fit(rows + [(("A", i), ("B", i), 20, 0, 0) for i in range(40)], ("B", 0))
    assert width(ratings["A", 0]) > 600
    assert rank_ranges(ratings)["A", 1].rank == 1 < rank_ranges(ratings)["A", 2].rank


def test_a_forfeit_counts_in_full_but_as_one_observation():
    played = [Tally(("a", "b"), pattern, 500, 500) for pattern in [(0, 1), (1, 0)]]
    one_event, many = (
        fit_tallies([*played, Tally(("a", "b"), (OFFENDER, 0), 200, squares)], "b")["a"]
        for squares in (200**2, 200)
    )
    assert one_event.elo == many.elo == pytest.approx(1500 + 400 * math.log10(5 / 7), abs=0.1)
    assert width(one_event) > 3 * width(many)
    assert one_event.high > 1500


def test_one_shared_forfeit_proves_nothing():
    assert width(fit_tallies([Tally(("a", "b"), (OFFENDER,) * 2, 200, 200**2)], "b")["a"]) > 600


def test_a_third_bots_foul_gives_the_others_no_result():
    played = [Tally(("a", "b"), (0, 1), 75, 75), Tally(("a", "b"), (1, 0), 25, 25)]
    fouled = Tally(("a", "b", "c"), (0, 0, OFFENDER), 900, 900)
    assert fit_tallies([*played, fouled], "b")["a"].elo == pytest.approx(1691, abs=3)


def test_a_bot_in_several_seats_gives_each_deal_once():
    tallies = [
        Tally(tuple("abbb"), (0, 1, 2, 3), 60, 60),
        Tally(tuple("abbb"), (3, 2, 1, 0), 40, 40),
    ]
    assert_same(fit_tallies(tallies, "b", prior=0), fit([("a", "b", 60, 0, 40)], "b"), within=0.5)


def test_a_long_chain_of_unbeaten_versions_settles():
    ratings = fit([(bot + 1, bot, 200, 0, 0) for bot in range(200)], 0)
    assert np.isfinite(list(ratings.values())).all()
    assert ratings[0].elo < ratings[100].elo < ratings[200].elo


@pytest.mark.parametrize("seed", range(4))
def test_any_tallies_give_finite_ratings_and_consistent_ranks(seed):
    chance = random.Random(seed)
    for _ in range(60):
        tallies = []
        for _ in range(chance.randrange(14)):
            seats, deals = chance.randint(2, 5), chance.choice([0, 1, 3, 200, 10**6])
            places = chance.choice([[0, OFFENDER], range(seats)])
            bots, pattern = (tuple(chance.choices(pool, k=seats)) for pool in (range(7), places))
            tallies.append(Tally(bots, pattern, deals, deals * chance.choice([1, min(deals, 200)])))
        ratings = fit_tallies(tallies, 0, prior=chance.choice([0, 0.5, 2]))
        assert np.isfinite(list(ratings.values())).all()
        assert all(r.low < r.elo < r.high and r.error > 0 for bot, r in ratings.items() if bot)
        board = rank_ranges(ratings)
        assert all(1 <= r.best <= r.rank <= r.worst <= len(board) for r in board.values())
        for above, below in pairwise(board):
            assert ratings[above].elo >= ratings[below].elo
            assert board[above].rank <= board[below].rank


@pytest.mark.slow
def test_none_of_200_identical_bots_is_the_best():
    assert all(identical_ranks(200, seed).count(1) >= 195 for seed in range(5))


@pytest.mark.parametrize("result", [(100, 0, 0), (140, 0, 60)])
def test_clearly_different_bots_get_their_own_ranks(result):
    board = rank_ranges(fit([("a", "b", *result), ("b", "c", *result)], "b"))
    assert board == {"a": (1, 1, 1), "b": (2, 2, 2), "c": (3, 3, 3)}


@pytest.mark.parametrize("result", [(3, 0, 0), (20, 0, 0), (60, 0, 40)])
def test_two_bots_errors_add_up_to_that_of_their_difference(result):
    a, b = fit([("a", "b", *result)], "b").values()
    assert math.hypot(a.error, b.error) == pytest.approx((b.elo - b.low) / Z95, rel=1e-3)


@pytest.mark.slow
@pytest.mark.parametrize("gap", ["1,400", "1,600", "2,400"])
def test_intervals_cover_the_truth_far_from_the_anchor(gap):
    assert coverage(SETTINGS[f"two seats, anchor {gap} below the field"], runs=300)[0] >= 0.93


def test_one_upset_leaves_room_for_the_lead_that_an_exact_interval_does():
    strong = fit([("strong", "anchor", 999, 0, 1)], "anchor")["strong"]
    exact = 1500 + 400 * math.log10(1000 / -math.log(0.975))
    assert exact < strong.high < exact + 150


@pytest.mark.parametrize("others", [0, 200])
def test_a_rout_is_clearly_behind(others):
    rows = [("starter", "greedy", 110, 60, 230), ("expert", "greedy", 240, 60, 100)]
    rows += [(bot, "greedy", 50, 0, 50) for bot in range(others)]
    ratings = fit(
        [*rows, ("random", "greedy", 0, 0, 40), ("random", "starter", 0, 0, 20)], "greedy"
    )
    assert rank_ranges(ratings)["random"] == (len(ratings),) * 3


def test_a_short_rout_or_one_over_the_weakest_proves_little():
    assert ranks(fit([("a", "b", 4, 0, 0)], "b")) == {"a": 1, "b": 1}
    assert ranks(fit([("a", "b", 12, 0, 0)], "b")) == {"a": 1, "b": 2}
    rows = [("good", "anchor", 700, 0, 300), ("anchor", "weak", 1990, 0, 10)]
    assert rank_ranges(fit([*rows, ("new", "weak", 20, 0, 0)], "anchor"))["new"].best == 1


def test_a_doubtful_leader_does_not_tie_the_whole_board():
    board = {"new": (1900, 300), "a": (1700, 10), "b": (1600, 10)}
    ratings = {name: Rating(elo, 0, 3000, 20, error) for name, (elo, error) in board.items()}
    assert ranks(ratings) == {"new": 1, "a": 1, "b": 3}


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: fit([("a", "b", -1, 0, 0)], "a"), "count of deals"),
        (lambda: fit([("a", "b", math.nan, 0, 0)], "a"), "count of deals"),
        (lambda: fit([], "a", prior=-1), "prior"),
        (lambda: fit_tallies([Tally(("a", "b"), (0, 1, 2), 1, 1)], "a"), "one place for each"),
        (lambda: fit_tallies([Tally(("a", "b"), (0, 1), 5, 0)], "a"), "squares"),
        (lambda: llr(-1, 0, 0, 0, 5), "zero or more"),
        (lambda: llr(1, 0, 0, 0, math.inf), "elo1"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
