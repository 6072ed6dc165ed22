"""Margins for ratings that rest on a few upsets.

After a rout the likelihood is lopsided: it rules out a smaller lead sharply, and a larger one
hardly at all. A standard error is then too narrow on the far side, and too wide on the near side.
"""

import numpy as np

from referee.stats._scale import ELO_PER_LOGIT, MAX_ERROR, Z95, Floats, expected_score

_LEAST_SKEW = 0.25
"""That of 16 upsets. With more, an even interval is good enough."""


def interval_margins(lead: Floats, error: Floats) -> tuple[Floats, Floats]:
    """How far the 95% interval of a lead over the anchor reaches down and up. All are in Elo.

    A large lead that rests on k upsets has the error 1 / √k in log odds. Its far end is the least
    Poisson rate that could give k, which Byar approximates as k (1 − 1 / 9k − z / 3√k)³. A smaller
    lead is less lopsided, by the factor |2p − 1|.
    """
    even = Z95 * error
    skew = np.abs(np.tanh(lead / ELO_PER_LOGIT / 2)) * error / ELO_PER_LOGIT
    root = np.maximum(1 - skew**2 / 9 - Z95 * skew / 3, 1e-9)
    stretched = -3 * np.log(root) * error / np.maximum(skew, _LEAST_SKEW)
    far = np.where(skew < _LEAST_SKEW, even, stretched.clip(even, Z95 * MAX_ERROR))
    return np.where(lead < 0, far, even), np.where(lead > 0, far, even)


def room_to_rise(lead: Floats, error: Floats, deals: Floats, z: float) -> Floats:
    """How far above its rating a bot may be, at z standard errors. `lead` is over its opponents.

    A bot that loses nearly every deal would soon score if it were better. The arcsine of the root
    of its score has the standard error 1 / 2√n at any score, so the z errors are taken there.
    """
    score = expected_score(lead / ELO_PER_LOGIT).clip(1e-12, 1 - 1e-12)
    # Forfeits and doubtful opponents leave less evidence than the count of deals suggests.
    worth = np.minimum(deals, (ELO_PER_LOGIT / np.maximum(error, 1e-9)) ** 2 / score / (1 - score))
    angle = np.arcsin(np.sqrt(score))
    raised = np.minimum(angle + z / 2 / np.sqrt(np.maximum(worth, 1e-9)), np.pi / 2)
    room = 2 * ELO_PER_LOGIT * np.log(np.tan(raised) / np.tan(angle))
    return np.where((lead < 0) & (error < MAX_ERROR), np.minimum(room, z * error), z * error)
