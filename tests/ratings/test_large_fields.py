"""The estimated intervals of a large field, against the exact ones."""

import numpy as np
import pytest

from referee.stats import Tally, fit_tallies
from tests.ratings.simulated import ANCHOR, long_history


def both_ways(tallies):
    """The Elo, half-widths and errors: exact, and then estimated."""
    fits = (fit_tallies(tallies, ANCHOR, most_exact=most) for most in (10**6, 0))
    return [np.array([(r.elo, r.high - r.elo, r.error) for r in fit.values()]).T for fit in fits]


@pytest.mark.slow
@pytest.mark.parametrize(("seats", "active"), [(2, 100), (4, 100), (2, 8)])
def test_estimated_intervals_are_close_to_the_exact_ones(seats, active):
    exact, estimated = both_ways(long_history(250, active, seats, seed=1).tallies())
    assert (estimated[0] == exact[0]).all()
    assert estimated[1, 0] == 0
    ratios = estimated[1:, 1:] / exact[1:, 1:]
    assert ratios.mean(axis=1) == pytest.approx([1, 1], abs=0.03)
    assert np.abs(ratios - 1).max() < 0.15


def test_a_distant_anchor_leaves_the_errors_within_the_field_sharp():
    tallies = [t for t in long_history(250, 100, 2, seed=3).tallies() if ANCHOR not in t.bots]
    exact, estimated = both_ways([*tallies, Tally((ANCHOR, 9), (1, 0), 20, 20)])
    assert exact[1, 1:].min() > 10 * np.median(exact[2])
    assert estimated[1:, 1:] == pytest.approx(exact[1:, 1:], rel=0.15)


def test_unbeaten_unplayed_and_unconnected_bots_get_wide_intervals_both_ways():
    tallies = long_history(60, 30, 2, seed=2).tallies()
    tallies += [Tally((3, "unbeaten"), (1, 0), 200, 200), Tally((4, "unplayed"), (0, 1), 0, 0)]
    tallies += [Tally(("apart", "too"), pattern, 50, 50) for pattern in ((0, 1), (1, 0))]
    exact, estimated = both_ways(tallies)
    assert (exact[1] > 400).sum() == 4
    assert estimated[1:] == pytest.approx(exact[1:], rel=0.2)


@pytest.mark.slow
def test_estimated_intervals_hold_the_truth_19_times_in_20():
    covered = []
    for seed in range(20):
        ladder = long_history(1200, 120, 2, seed)
        ladder.ratings = fit_tallies(ladder.tallies(), ANCHOR, most_exact=0)
        covered += ladder.covered()
    assert 0.93 <= np.mean(covered) <= 0.97
