"""Mean payoffs, duels that are judged by them, and results that contradict the ratings."""

from itertools import combinations

import numpy as np
import pytest

from ladder.duels.duels import advance_duels
from referee.duel import DuelTerms, Score, in_words
from referee.games import get_game
from referee.match import Foul, PlayedGame
from referee.payoffs import PayoffSums
from referee.records.outcome import Outcome
from referee.stats import fit, surprises
from referee.stats.sequential import judge_payoffs
from tests.api.site import API, on_sqlite, refused, sign_in, sign_up
from tests.ratings.test_leaderboard import board, play
from tests.stored import EXPERT, GREEDY, RANDOM, finish


def test_the_board_gives_the_mean_payoff_of_deals_without_a_foul(client, database):
    # The made-up results pay each bot its id.
    play(database, EXPERT, GREEDY, fouls=[Foul(0, 0, 0, "crash", "game")])
    play(database, GREEDY, EXPERT, GREEDY)
    entries = board(client, database)
    assert [entries[bot]["mean_payoff"] for bot in (RANDOM, GREEDY, EXPERT)] == [None, 2, 3]
    assert "+3.00 ±" in client.get("/games/rummy").text


@pytest.mark.parametrize("deals", [3, 8, 100])
def test_a_payoffs_interval_holds_the_truth(deals):
    samples = np.random.default_rng(1).normal(5, 20, (2000, deals)).tolist()
    means = (PayoffSums().plus(sample).mean() for sample in samples)
    assert 0.935 < np.mean([low <= 5 <= high for _, low, high in means]) < 0.965


def test_many_narrow_wins_lose_to_a_few_large_ones_by_payoff():
    paid = [[own, -own] for own in [1.0, 1, 1, -20] * 50]
    patterns = [(0, 1) if own > 0 else (1, 0) for own, _ in paid]
    outcome = Outcome.load(Outcome(patterns, [], [0, 0], [], paid).dump())
    verdicts = {}
    for by in ("deals", "payoff"):
        terms = DuelTerms(get_game("rummy"), "7", by=by)
        report = terms.report(terms.add(terms.add(Score(), outcome), outcome))
        verdicts[by] = report["verdict"]
    assert verdicts == {"deals": "better", "payoff": "worse"}
    assert "-8.5 ± 1.8 in payoff a game" in in_words(report, "new", "old")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lead", "verdict", "least"), [(0, "no difference found", 0.93), (0.03, "better", 0.92)]
)
def test_a_duel_by_payoff_keeps_its_error_rates_with_lopsided_payoffs(lead, verdict, least):
    def duel(dice):
        sums = PayoffSums()
        while (found := judge_payoffs(sums, cap=10**6)[0]) == "undecided":
            leads = 40 * (dice.exponential(size=200) - 1 + lead)
            sums = PayoffSums(*np.add(sums, (200, leads.sum(), leads @ leads)))
        return found

    assert np.mean([duel(np.random.default_rng(seed)) == verdict for seed in range(500)]) > least


@on_sqlite
def test_a_duel_on_the_server_is_judged_by_payoff(client, database, settings):
    def start(by):
        terms = {"new": EXPERT, "old": GREEDY, "by": by, "cap": 200}
        return client.post(f"{API}/duels", headers=ada, json=terms)

    ada = sign_up(client, "ada")
    refused(start("luck"), 422, "by")
    assert start("payoff").json["payoffs"]["lead"]["mean_payoff"] is None
    finish(database, 1)
    advance_duels(database, settings)
    duel = client.get(f"{API}/duels/1", headers=ada).json
    means = {whose: each["mean_payoff"] for whose, each in duel["payoffs"].items()}
    assert (duel["by"], duel["verdict"]) == ("payoff", "better")
    assert means == {"new": 3, "old": 2, "lead": 1}
    sign_in(client, "ada")
    assert "in payoff a game (95% interval)" in client.get("/duels/1").text


def contradictions(rows, fouled=None):
    results = {(a, b): (won, 0, lost) for a, b, won, _, lost in rows}
    results |= {(b, a): counts[::-1] for (a, b), counts in results.items()}
    elo = {bot: rating.elo for bot, rating in fit(rows, rows[0][0], 0.5).items()}
    return set(surprises(results, elo, fouled or dict.fromkeys(elo, 0)))


def test_a_circle_contradicts_the_ratings_unless_fouls_explain_it():
    rows = [("a", "b", 140, 0, 60), ("b", "c", 140, 0, 60), ("c", "a", 140, 0, 60)]
    assert contradictions(rows) == {("a", "b"), ("b", "c"), ("c", "a")}
    assert contradictions(rows, {"a": 0, "b": 80, "c": 0}) == {("b", "c"), ("c", "a")}


def test_chance_seldom_contradicts_the_ratings():
    def any_found(dice):
        strength = dice.normal(0, 1.5, 8)
        chances = {p: 1 / (1 + np.exp(np.diff(strength[list(p)])[0])) for p in pairs}
        wins = {pair: int(dice.binomial(60, chance)) for pair, chance in chances.items()}
        return bool(contradictions([(*pair, won, 0, 60 - won) for pair, won in wins.items()]))

    pairs = list(combinations(range(8), 2))
    assert sum(any_found(np.random.default_rng(seed)) for seed in range(60)) <= 5


@on_sqlite
def test_the_head_to_head_page_names_a_contradiction(client, database, monkeypatch):
    for pair in ((RANDOM, GREEDY), (GREEDY, EXPERT)):
        play(database, *pair, deals=40)
    board(client, database)
    assert "No result contradicts" in client.get("/games/rummy/head-to-head").text
    with monkeypatch.context() as patch:
        patch.setattr("tests.stored.PlayedGame", lower_id_wins)
        play(database, RANDOM, EXPERT, deals=40)
    board(client, database)
    page = client.get("/games/rummy/head-to-head").text
    assert page.count("where the ratings expect 50%") == 3


def lower_id_wins(deal, turn, moves, payoffs, *rest):
    return PlayedGame(deal, turn, moves, [-payoff for payoff in payoffs], *rest)
