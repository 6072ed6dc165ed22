"""Writes the manual's page of limits and settings from their defaults and docstrings."""

import ast
import inspect
from collections.abc import Iterator
from dataclasses import fields
from itertools import pairwise
from pathlib import Path

from pydantic import SecretStr

from ladder.settings import Settings
from referee.bots.limits import MIB, Limits

PAGE = Path(__file__).parent.parent / "docs/reference/settings.md"

_INTRODUCTION = """\
# Limits and settings

Each is an environment variable that begins with `CARDHALL_`, such as `CARDHALL_GAME_SECONDS=0.5`. A
wrong value stops the start with one line, and so does a name that looks like a misspelling. This
page is made from the code, by `make docs`.

`CARDHALL_GAMES` names [more games](../guides/adding-a-game.md), and must be the same on every
machine. `CARDHALL_URL` and `CARDHALL_TOKEN` stand in for
[a login](commands.md#login-submit-and-leaderboard).\
"""

# Each section begins at the setting that is its key.
_SECTIONS = {
    "upload_bytes": """\
A bot's limits

`play`, `check` and `replay` read these too, and a [contest](../guides/contests.md#terms) may set
its own. House bots always run under the defaults.""",
    "data": "The service",
    "registration": "Accounts",
    "sign_ups_per_hour": """\
Rate limits

A period's whole allowance may be used at once, and it refills evenly. Only accepted uploads,
challenges and duels count. An IPv6 address counts as its /64.""",
    "active_bots": "Ladders and duels",
    "open_tables": "Tables",
}


def page() -> str:
    lines = [_INTRODUCTION]
    for name, default, meaning in _settings():
        if section := _SECTIONS.get(name):
            lines += ["", f"## {section}", "", "| Setting | Default | Meaning |", "|---|---|---|"]
        lines.append(f"| `{name.upper()}` | {_shown(name, default)} | {meaning} |")
    return "\n".join(lines) + "\n"


def _settings() -> Iterator[tuple[str, object, str]]:
    meanings = _docstrings(Limits) | _docstrings(Settings)
    for limit in fields(Limits):
        if limit.type is not bool:  # A switch is a contest's alone.
            yield limit.name, limit.default, meanings[limit.name]
    for name, field in Settings.model_fields.items():
        yield name, field.default_factory or field.default, meanings[name]


def _docstrings(owner: type) -> dict[str, str]:
    found = {}
    for pair in pairwise(ast.iter_child_nodes(ast.parse(inspect.getsource(owner)).body[0])):
        match pair:
            case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(ast.Constant(str(text))):
                found[name] = " ".join(text.split())
    return found


def _shown(name: str, default: object) -> str:
    if callable(default):
        return inspect.getdoc(default) or ""
    if isinstance(default, int) and "_bytes" in name:
        size = f"{default // MIB} MiB" if default >= MIB else f"{default // 1024} KiB"
        return f"{default} ({size})"
    if isinstance(default, int | float):
        return str(default).removesuffix(".0")
    return "" if not default or isinstance(default, SecretStr) else f"`{default}`"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
