"""Head-to-head results that the ratings do not explain.

A pair's deals are tested against the score that its ratings expect, by the likelihood ratio of
`referee.stats._llr`. Bonferroni's bound over all the pairs sets the threshold, so that 19 tables
in 20 show nothing when one number does describe each bot.
"""

from collections.abc import Mapping
from statistics import NormalDist

from referee.stats._llr import misfit
from referee.stats._scale import ELO_PER_LOGIT, Name


def surprises(
    results: Mapping[tuple[Name, Name], tuple[int, int, int]],
    elo: Mapping[Name, float],
    fouled_deals: Mapping[Name, int],
) -> dict[tuple[Name, Name], float]:
    """The expected score of each (bot, opponent) in which the bot did better beyond chance.

    `results` has the wins, draws and losses of each pair in both orders. One foul can forfeit many
    deals, so wins that the opponent's fouls could explain are left out.

    >>> results = {("a", "b"): (70, 0, 30), ("b", "a"): (30, 0, 70)}
    >>> surprises(results, {"a": 1500, "b": 1500}, {"a": 0, "b": 0})
    {('a', 'b'): 0.5}
    """
    threshold = NormalDist().inv_cdf(0.05 / max(2, len(results))) ** 2 / 2
    found = {}
    for (bot, opponent), (wins, draws, losses) in results.items():
        wins = max(0, wins - fouled_deals[opponent])
        lead = min(max(elo[bot] - elo[opponent], -20 * ELO_PER_LOGIT), 20 * ELO_PER_LOGIT)
        expected = 1 / (1 + 10 ** (-lead / 400))
        is_ahead = wins + draws / 2 > expected * (wins + draws + losses)
        if is_ahead and misfit({1.0: wins, 0.5: draws, 0.0: losses}, lead) > threshold:
            found[bot, opponent] = expected
    return found
