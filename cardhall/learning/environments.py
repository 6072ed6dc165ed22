"""`cardhall.env` and `cardhall.gym_env`. Only calling them needs the extra `learn`."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from cardhall.learning.episodes import Episodes
from referee.errors import InputError
from referee.folders import anchor_of
from referee.games import get_game

if TYPE_CHECKING:
    from cardhall.learning.aec import CardEnv
    from cardhall.learning.opponents import Opponent
    from cardhall.learning.single_seat import SeatEnv


def env(
    game: str,
    seats: int | None = None,
    *,
    options: Mapping[str, object] | None = None,
    render_mode: str | None = None,
) -> "CardEnv":
    """A PettingZoo environment, by default with as many seats as the game has on a ladder."""
    with _needing_the_extra():
        from cardhall.learning.aec import CardEnv

    rules = get_game(game)
    if seats is None:
        seats = 1 if rules.solitaire else rules.ladder_bots
    return CardEnv(Episodes(rules, seats, options, render_mode))


def gym_env(
    game: str,
    opponents: "Sequence[Opponent] | None" = None,
    *,
    seat: int | None = None,
    options: Mapping[str, object] | None = None,
    render_mode: str | None = None,
    trusted: bool = False,
) -> "SeatEnv":
    """A Gymnasium environment for one seat, which each game draws unless `seat` is given.

    The opponents sit in order after it. Each is a path, a house bot or a function of a view.
    """
    with _needing_the_extra():
        from gymnasium.envs.registration import EnvSpec

        from cardhall.learning.single_seat import SeatEnv

    rules = get_game(game)
    if isinstance(opponents, str | os.PathLike) or callable(opponents):
        raise InputError(f'opponents is a list, such as ["{anchor_of(rules)}"]')
    bots = [anchor_of(rules)] * (rules.ladder_bots - 1) if opponents is None else list(opponents)
    if rules.solitaire:
        bots = []  # Their games would change nothing in the learner's.
    elif len(bots) + 1 not in rules.bot_counts:
        fewest, most = rules.bot_counts[0] - 1, rules.bot_counts[-1] - 1
        raise InputError(f"{game} takes {fewest} to {most} opponents, not {len(bots)}")
    episodes = Episodes(rules, len(bots) + 1, options, render_mode)
    made = SeatEnv(episodes, bots, seat, trusted)
    terms = {"game": game, "opponents": bots, "seat": seat, "options": options}
    terms |= {"render_mode": render_mode, "trusted": trusted}
    made.spec = EnvSpec(episodes.name, "cardhall:gym_env", kwargs=terms)
    return made


@contextmanager
def _needing_the_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            "the environments need Cardhall's extra `learn`: run pip install '.[learn]' in its "
            "checkout, or pip install gymnasium pettingzoo",
            name=error.name,
        ) from error
