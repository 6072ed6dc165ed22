from collections import Counter

import pytest

from referee.stats.sequential import judge
from tests.duels.simulated import duel


def verdicts(lead, ties):
    return Counter(duel(lead, ties, seed, batch=100, margin=40).verdict for seed in range(200))


@pytest.mark.slow
@pytest.mark.parametrize("ties", [0.1, 0.8])
def test_error_rates(ties):
    assert verdicts(0, ties)["no difference found"] >= 186
    ahead = verdicts(40, ties)
    assert ahead["better"] >= 186
    assert ahead["worse"] == 0


def test_identical_bots_end_promptly():
    standing = judge(0, 110, 0)
    assert (standing.verdict, standing.capped, standing.progress) == (
        "no difference found",
        False,
        1,
    )
    assert -10 < standing.low < standing.elo == 0 < standing.high < 10


def test_swapping_the_bots_mirrors_the_answer():
    one, other = judge(400, 300, 200), judge(200, 300, 400)
    assert (one.verdict, other.verdict) == ("better", "worse")
    assert one.low > 0
    assert (one.elo, one.low) == pytest.approx((-other.elo, -other.high))


def test_the_cap_ends_an_open_test_and_says_so():
    assert judge(0, 0, 0, cap=40).verdict == judge(10, 0, 10, cap=40).verdict == "undecided"
    standing = judge(20, 0, 20, cap=40)
    assert (standing.verdict, standing.capped, standing.deals) == ("no difference found", True, 40)


def test_bad_input_names_its_cause():
    with pytest.raises(ValueError, match="margin"):
        judge(0, 0, 0, margin=0)
    with pytest.raises(ValueError, match="cap"):
        judge(0, 0, 0, cap=0)
