"""From a view to its game's moves and worlds."""

from random import Random

from referee.errors import InputError
from referee.game import Move, State, View, game_of
from referee.rules import _view
from referee.wording import brief


def legal_moves(view: View) -> list[Move]:
    """The moves to choose from: never empty on your turn, and empty at any other time."""
    if isinstance(view, _view.View):  # Its game may be one that never enters the sandbox.
        return _view.legal_moves(view)
    return game_of(view).legal_moves(view)


def sample(view: View, rng: Random) -> State:
    """A whole game that agrees with all that the seat has seen. `rng` decides the rest."""
    game = game_of(view)
    if game.sample is None:
        raise InputError(f"{game.name} does not say how to sample a game from a view")
    if not hasattr(rng, "getrandbits"):
        raise InputError(f"rng is a random.Random, not {brief(rng)}")
    return game.sample(view, rng)
