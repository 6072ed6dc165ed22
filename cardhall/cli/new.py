"""cardhall new"""

import shlex
from pathlib import Path

import click

from cardhall.cli.output import json_option, say, say_json
from referee.errors import InputError
from referee.folders import anchor_of
from referee.games import get_game
from worker.runtimes.registry import DEFAULT_RUNTIME, LANGUAGES, starter


@click.command()
@click.argument("game_name", metavar="GAME")
@click.argument("path", metavar="[FILE]", type=Path, required=False)
@click.option("--language", type=click.Choice(list(LANGUAGES), False), default=DEFAULT_RUNTIME.name)
@click.option(
    "--style",
    type=click.Choice(["plain", "search"], False),
    default="plain",
    help="plain follows simple rules; search plays sampled games out.",
)
@json_option
def new(game_name: str, path: Path | None, language: str, style: str, as_json: bool) -> None:
    """Write a starter bot, by default as GAME_bot.py.

    \b
      cardhall new rummy
      cardhall new rummy mine.c --language c
      cardhall new tarot --style search
    """
    game = get_game(game_name)
    path = path or Path(f"{game.name}_bot")
    if path.is_dir():
        path /= f"{game.name}_bot"
    # With no language named, the file's name may ask for one.
    is_default, suffix = language == DEFAULT_RUNTIME.name, LANGUAGES[language]
    if not path.name.endswith(tuple(LANGUAGES.values()) if is_default else suffix):
        path = path.with_name(path.name.removesuffix(DEFAULT_RUNTIME.suffix) + suffix)
    source = starter(game, path.name, style)
    try:
        with path.open("xb") as file:
            file.write(source)
    except FileExistsError:
        raise InputError(
            f"{path} exists; name another file: cardhall new {game.name} FILE"
        ) from None
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    if as_json:
        say_json({"file": str(path)})
        return
    opponents = f" {anchor_of(game)}" * (game.ladder_bots - 1)
    deals = " --deals 10" if style == "search" else ""  # It thinks for about a second a game.
    command = f"cardhall play {game.name} {shlex.quote(str(path))}{opponents}{deals}"
    say(f"Wrote {path}\nTry it: {command}")
