"""Finals in rounds, with no database: their plans, their pairings and their accuracy."""

import hashlib
import json
import zipfile
from collections import Counter
from itertools import chain
from pathlib import Path

import numpy as np
import pytest

from ladder.contests.audit import Bundle, open_zip
from ladder.contests.bundle import record_name
from ladder.contests.rounds import Pairer, plan_rounds
from ladder.contests.schedule import Schedule
from ladder.contests.scoreboard import Scoreboard
from referee.chance import derive
from referee.errors import InputError
from referee.games import get_game
from referee.records.outcome import Outcome
from referee.scoring import OFFENDER
from tests.contests.simulated import Field, Simulation, finalists

BUNDLES = Path(__file__).with_name("bundles")


def by_luck(table, label):
    """Higher numbers tend to win. It takes no floating point, and no library's generator."""
    form = [bot + derive("luck", f"{label} {bot}") % 20 for bot in table]
    return tuple(sum(other > own for other in form) for own in form)


def all_tied(table, label):
    return (0,) * len(table)


def strict_order(table, label):
    return tuple(sum(other > bot for other in table) for bot in table)


def most_foul(table, label):
    return tuple(OFFENDER if bot % 3 else 0 for bot in table)


def play(entrants, seats, budget, result=by_luck, seed="7"):
    """Gives each round's tables, and the scoreboard."""
    plan = plan_rounds(entrants, seats, 100, budget)
    pairer, rounds = Pairer(seed, entrants, seats, plan), []
    board = Scoreboard(finalists(entrants), plan.deals, in_rounds=True)
    for number in range(len(plan.rounds)):
        rounds.append(pairer.tables(number))
        for match, table in enumerate(rounds[-1]):
            patterns = [result(table, f"{number} {match} {deal}") for deal in range(plan.deals)]
            tallies = [(pattern, n, n) for pattern, n in Counter(patterns).items()]
            pairer.add(table, patterns)
            board.add(table, Outcome(patterns, tallies, [0] * seats, []))
    return rounds, board


@pytest.mark.parametrize("seats", [2, 3, 4, 7])
def test_a_plan_spends_its_budget_and_no_more(seats):
    for entrants in (seats, seats + 1, 23, 500):
        for budget in (2, 3, 25, 100, 999, 20_000):
            plan = plan_rounds(entrants, seats, 100, budget)
            unspent = budget * entrants - sum(plan.rounds) * seats * plan.deals
            assert 0 <= unspent < seats * plan.deals
            assert plan.deals <= 100
            assert min(plan.rounds) * seats >= entrants


@pytest.mark.parametrize(
    ("entrants", "seats", "budget", "result"),
    [
        (2, 2, 30, by_luck),
        (15, 2, 2, by_luck),
        (15, 2, 48, all_tied),
        (15, 2, 48, strict_order),
        (14, 3, 48, most_foul),
        (4, 4, 5, most_foul),
        (21, 4, 2, most_foul),
        (21, 4, 30, by_luck),
        (8, 7, 24, strict_order),
    ],
)
def test_everyone_is_seated_and_ranked_whatever_the_results(entrants, seats, budget, result):
    rounds, board = play(entrants, seats, budget, result)
    plan = plan_rounds(entrants, seats, 100, budget)
    assert list(map(len, rounds)) == plan.rounds
    assert {len(set(table)) for table in chain(*rounds)} == {seats}
    rows = board.standings()
    assert min(row.deals for row in rows) >= max(1, budget // 5)
    assert all(-5000 < row.low < row.elo < row.high < 8000 for row in rows)


def test_the_pairings_of_method_1_never_change():
    drawn = [play(17, seats, 48)[0] for seats in (2, 3, 5)] + [play(30, 2, 264)[0]]
    assert hashlib.sha256(repr(drawn).encode()).hexdigest()[:16] == "25cbc06fe8a13c8e"
    assert play(17, 2, 48, seed="8")[0][0] != drawn[0][0]
    match = Schedule("7", 17, 2, 100, 48).match(get_game("rummy"), {}, 3)
    assert (match.seed, match.deals) == ("da867c2abdd91602e9b860faf48cb491", 2)


@pytest.mark.parametrize("method", [0, 1])
def test_a_published_bundle_still_passes_its_audit(method):
    """Version 0.1.0 wrote the first, of a round robin. The second is of a final in rounds."""
    with open_zip(BUNDLES / f"method-{method}.zip") as archive:
        bundle = Bundle(archive)
        assert bundle.audit(None, lambda number: None) > 0
    assert (bundle.manifest.method, bundle.schedule.is_in_rounds) == (method, bool(method))


def swap_opponents(about, files):
    """The last round's first match, with a record that agrees and is sound in itself."""
    about["schedule"][-2] = about["schedule"][-2][::-1]
    files[record_name(len(about["schedule"]) - 2)]["bots"].reverse()


@pytest.mark.parametrize(
    ("change", "place"),
    [
        (swap_opponents, "wrong at match 8: the seed and the earlier results give, in round 5,"),
        (lambda about, files: files.pop(record_name(5)), "match 5 .* is missing"),
        (
            lambda about, files: (about["schedule"].pop(), files.pop(record_name(9))),
            "has 9 matches, and the budget gives 10",
        ),
        (lambda about, files: files[record_name(3)].update(seed="7"), "match 3 .* in its seed"),
        (lambda about, files: about.update(final_deals=None), "schedule is wrong"),
        (lambda about, files: about.update(method=0), "schedule is wrong"),
        (lambda about, files: about.update(method=2), "not one this Cardhall reads"),
        (lambda about, files: about["standings"][0].update(mean_payoff=99.0), "mean_payoff 99"),
    ],
)
def test_an_altered_final_in_rounds_fails_at_the_place(tmp_path, change, place):
    with zipfile.ZipFile(BUNDLES / "method-1.zip") as archive:
        files = {name: json.loads(archive.read(name)) for name in archive.namelist()}
    change(files["final.json"], files)
    with zipfile.ZipFile(tmp_path / "altered.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(name, json.dumps(content))
    with open_zip(tmp_path / "altered.zip") as archive, pytest.raises(InputError, match=place):
        Bundle(archive).audit(None, lambda number: None)


@pytest.mark.slow
@pytest.mark.parametrize("seats", [2, 4])
def test_the_top_places_get_most_deals(seats):
    deals = [row.deals for row in Simulation(Field(), 80, 1).rounds(seats, 120)]
    assert np.mean(deals[:10]) > 3 * np.mean(deals[40:])
    assert min(deals) >= 30


@pytest.mark.slow
@pytest.mark.parametrize("field", [Field(), Field(match_ups=150)])
def test_intervals_hold_the_truth_although_results_choose_the_pairs(field):
    finals = (Simulation(field, 100, seed) for seed in range(5))
    assert 0.9 < np.mean([each.errors(each.rounds(2, 240)).covered for each in finals]) < 0.98
