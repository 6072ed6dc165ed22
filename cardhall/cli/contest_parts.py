"""What the subcommands of `cardhall contest` share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from cardhall.cli import output
from cardhall.cli.server import Server
from cardhall.local.records import check_writable, save

contest_number = click.argument("number", metavar="CONTEST", type=click.IntRange(1))


def print_rows(whole: Any, rows: Sequence[Any], columns: Sequence[str], as_json: bool) -> None:
    if as_json:
        output.say_json(whole)
        return
    table = [columns, *([_cell(row[name]) for name in columns] for row in rows)]
    widths = [max(map(len, cells)) for cells in zip(*table, strict=True)]
    for cells in table:
        output.say("  ".join(map(str.ljust, cells, widths)).rstrip())


def _cell(value: object) -> str:
    return "" if value is None or value is False else "yes" if value is True else str(value)


def save_from(server: Server, path: str, target: Path) -> None:
    check_writable(target)
    save(server.download(path), target)
