"""Checks the terms that an organiser gives."""

import secrets
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field

from ladder.contests.deadlines import read_deadline
from ladder.contests.limits import read_limits
from ladder.contests.models import Contest
from ladder.contests.schedule import LEAST_BUDGET, MOST_BUDGET, final_match
from ladder.settings import Settings
from referee.bots.limits import size_in_words
from referee.errors import InputError
from referee.games import get_game

DEFAULT_DEALS = 100
_LONGEST_NAME = 80
_LARGEST_TEAM = 20


@dataclass(frozen=True)
class Terms:
    name: str
    game: str
    deadline: str
    invite_only: bool = False
    private: bool = False
    team_size: int = 1
    deals: int = DEFAULT_DEALS
    final_deals: int | None = None
    seats: int | None = None
    options: Mapping[str, int] = field(default_factory=dict)
    limits: Mapping[str, float] = field(default_factory=dict)


def terms_of(contest: Contest) -> Terms:
    same = ("name", "game", "private", "team_size", "deals", "seats", "options", "limits")
    return Terms(
        **{name: getattr(contest, name) for name in same},
        final_deals=contest.final_deals,
        deadline=contest.deadline_text,
        invite_only=contest.invite_code is not None,
    )


def new_code() -> str:
    return secrets.token_hex(8)


def apply_terms(contest: Contest, terms: Terms, settings: Settings, current_time: float) -> None:
    if not (0 < len(name := terms.name.strip()) <= _LONGEST_NAME and name.isprintable()):
        raise InputError(f"a contest's name is 1 to {_LONGEST_NAME} printable characters")
    if not 2 <= terms.deals <= settings.challenge_deals:
        raise InputError(
            f"a final's match has 2 to {settings.challenge_deals:,} deals, not {terms.deals:,}"
        )
    if not 1 <= terms.team_size <= _LARGEST_TEAM:
        raise InputError(f"a team has 1 to {_LARGEST_TEAM} members, not {terms.team_size:,}")
    game = get_game(terms.game)
    if (seats := game.ladder_bots if terms.seats is None else terms.seats) < 2:
        raise InputError(f"a contest's table has at least 2 seats, not {seats}")
    limits = read_limits(terms.limits, settings.limits)
    if limits.upload_bytes > settings.limits.upload_bytes:
        most = size_in_words(settings.limits.upload_bytes)
        raise InputError(f"the limit upload_bytes cannot be above this server's own, {most}")
    options = final_match(game, seats, contest.seed, terms.deals, terms.options).options
    set_budget(contest, terms.final_deals)
    set_deadline(contest, terms.deadline, current_time)
    contest.name, contest.game, contest.seats, contest.deals = name, game.name, seats, terms.deals
    contest.options, contest.limits = dict(options), asdict(limits)
    contest.private, contest.team_size = terms.private, terms.team_size
    takes_code = terms.invite_only or terms.private
    contest.invite_code = (contest.invite_code or new_code()) if takes_code else None


def set_budget(contest: Contest, final_deals: int | None) -> None:
    if final_deals is not None and not LEAST_BUDGET <= final_deals <= MOST_BUDGET:
        raise InputError(
            f"final_deals is {LEAST_BUDGET} to {MOST_BUDGET:,} deals, not {final_deals:,}"
        )
    contest.final_deals = final_deals


def set_deadline(contest: Contest, text: str, current_time: float) -> None:
    deadline = read_deadline(text, current_time)
    contest.deadline, contest.deadline_text = deadline.timestamp(), deadline.isoformat()
