"""Plays any game by a network with one hidden layer. train.py writes its weights."""

from typing import Any

import numpy as np

from referee.learning import action_mask, encode, to_move

WEIGHTS = dict(np.load("weights.npz"))


def act(view: Any) -> Any:
    hidden = np.maximum(encode(view) @ WEIGHTS["w1"] + WEIGHTS["b1"], 0)
    mask = action_mask(view)
    scores = np.full(len(mask), -1e9)  # For the actions that the teacher never took.
    scores[WEIGHTS["actions"]] = hidden @ WEIGHTS["w2"] + WEIGHTS["b2"]
    return to_move(view, np.where(mask, scores, -np.inf).argmax())
