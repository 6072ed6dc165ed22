"""OpenSpiel's games, as `openspiel.NAME`. They all share this folder."""

from importlib.util import find_spec

from referee.errors import InputError
from referee.game import Game


def load_openspiel(name: str) -> Game:
    if find_spec("pyspiel") is None:
        raise InputError("OpenSpiel is not installed; pip install 'cardhall[openspiel]' adds it")
    from referee.openspiel._rules import rules_for
    from referee.rules._game import game_from

    return game_from(name, __name__, [rules_for(name.partition(".")[2])])
