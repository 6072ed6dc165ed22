"""What the forms on a contest's pages share."""

from collections.abc import Callable
from dataclasses import fields
from datetime import datetime
from typing import Any

from flask import redirect, request, url_for
from flask.typing import ResponseReturnValue

from api.context import database, reader
from api.errors import status_of
from api.forms import number_in_form
from api.identity import signed_in, visitor_id
from ladder.contests.access import is_staff, require_staff
from ladder.contests.contests import get_contest
from ladder.contests.deadlines import zone_names
from ladder.contests.models import Contest
from referee.bots.limits import MIB, Limits
from referee.errors import InputError
from referee.games import get_game
from referee.pairs import numbers_in, pairs_in

LIMIT_FIELDS = {
    "game_seconds": ("CPU time for a game, in seconds", 1),
    "load_seconds": ("CPU time to load, in seconds", 1),
    "memory_bytes": ("Memory, in MiB", MIB),
    "upload_bytes": ("Size of an upload, in KiB", 1024),
    "unpacked_bytes": ("Size unpacked, in KiB", 1024),
    "unpacked_files": ("Files in an upload", 1),
    "log_bytes": ("Log for a match, in KiB", 1024),
    "c_heap_bytes": ("Heap of a C player, in KiB", 1024),
    "c_compile_seconds": ("Time to compile C, in seconds", 1),
    "wasm_compile_seconds": ("Time to compile WebAssembly, in seconds", 1),
    "fuel_per_second": ("WebAssembly fuel for a second, in millions", 10**6),
}
"""The label of each limit that has a field, and what one of the field's units is worth."""


def about(contest: Contest) -> dict[str, Any]:
    """The template variables that all of a contest's pages share."""
    return {
        "stored": contest,
        "is_organiser": visitor_id() == contest.organiser_id,
        "is_staff": is_staff(reader(), contest, visitor_id()),
    }


def for_staff(contest_id: int) -> Contest:
    user = signed_in()
    return require_staff(reader(), get_contest(reader(), contest_id), user)


def change(
    page: Callable[..., str], act: Callable[..., object], contest_id: int, *details: object
) -> ResponseReturnValue:
    """Goes back to `page`, a view of the same blueprint, which shows the error if there is one."""
    user = signed_in()
    try:
        with database().write() as session:
            act(session, contest_id, user, *details)
    except InputError as error:
        return page(contest_id, error=error), status_of(error)
    return redirect(url_for(f".{page.__name__}", contest_id=contest_id), 303)


def typed(name: str) -> str:
    return request.form.get(name, "")


def deadline_in_form() -> str:
    return f"{typed('deadline')} {typed('zone')}".strip()


def decimal_in_form(name: str, what: str) -> float:
    try:
        return float(typed(name))
    except ValueError:
        raise InputError(f"{what} must be a number, not {typed(name)[:40]!r}") from None


def budget_in_form() -> int | None:
    return number_in_form("final_deals") if typed("final_deals") else None


def terms_in_form(game: str) -> dict[str, Any]:
    limits: dict[str, float] = dict(numbers_in(typed("limits").split()))
    for name, (label, unit) in LIMIT_FIELDS.items():
        if typed(name).strip():
            value = decimal_in_form(name, label) * unit
            limits[name] = value if unit == 1 else round(value, 0)
    if typed("time_left"):
        limits["time_left"] = typed("time_left") == "1"
    return {
        "name": typed("name"),
        "deadline": deadline_in_form(),
        "invite_only": "invite_only" in request.form,
        "private": "private" in request.form,
        "team_size": number_in_form("team_size") if typed("team_size") else 1,
        "deals": number_in_form("deals"),
        "final_deals": budget_in_form(),
        "seats": number_in_form("seats") if typed("seats") else None,
        "options": get_game(game).read_options(pairs_in(typed("options").split())),
        "limits": limits,
    }


def limits_as_form(limits: Limits) -> dict[str, str]:
    units = {field.name: LIMIT_FIELDS.get(field.name, ("", 1))[1] for field in fields(limits)}
    return {name: f"{getattr(limits, name) / unit:.12g}" for name, unit in units.items()}


def contest_as_form(contest: Contest) -> dict[str, Any]:
    deadline = datetime.fromisoformat(contest.deadline_text)
    return limits_as_form(Limits(**contest.limits)) | {
        **{name: getattr(contest, name) for name in ("name", "private", "team_size", "deals")},
        "seats": contest.seats,
        "final_deals": contest.final_deals or "",
        "invite_only": contest.invite_code is not None,
        "deadline": deadline.strftime("%Y-%m-%dT%H:%M"),
        "zone": deadline.tzname(),
        "options": " ".join(f"{name}={int(value)}" for name, value in contest.options.items()),
    }


def template_helpers() -> dict[str, Any]:
    return {"limit_fields": LIMIT_FIELDS, "zone_names": zone_names, "in_words": _in_words}


def _in_words(moment: str | datetime) -> str:
    moment = datetime.fromisoformat(moment) if isinstance(moment, str) else moment
    return f"{moment:%a} {moment.day} {moment:%b %Y, %H:%M} {moment.tzname()}"
