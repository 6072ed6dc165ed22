"""cardhall games, cardhall game new and cardhall game check"""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import click

from cardhall.cli.output import json_option, say, say_json
from referee import defaults
from referee.bots.limits import Limits
from referee.bots.program import Program, house_program
from referee.checks import CheckError, check_game
from referee.errors import InputError
from referee.folders import house_bots
from referee.game import Game
from referee.games import NAMES, _registry, _sources, get_game, problems, source_of
from referee.games._listing import listing
from referee.records.specimen import seed_that_differs
from referee.wording import count

_TEMPLATE = Path(defaults.__file__).with_name("new_game")
_PRINT_SPECIMEN = """
import json, sys
from referee.games import _registry, _sources
from referee.records.specimen import take_specimen
_registry.add(_sources.Source(*sys.argv[1:]))
print("\\n" + json.dumps(take_specimen(_registry.get_game(sys.argv[1]))))
"""


@click.command()
@json_option
def games(as_json: bool) -> None:
    """List the games: built in, named in CARDHALL_GAMES, or from installed packages."""
    listed = listing()
    for problem in problems():
        say(f"Warning: {problem}", err=True)
    if as_json:
        say_json(listed)
        return
    rows = [["name", "title", "seats", "source"]] + [
        [item["name"], item["title"], get_game(item["name"]).seats_in_words, item["source"]]
        for item in listed["items"]
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        say("  ".join(map(str.ljust, row, widths)).rstrip())


@click.group()
def game() -> None:
    """Write and check a game of your own. The manual's page is adding-a-game."""


@game.command()
@click.argument("folder", metavar="NAME", type=Path)
def new(folder: Path) -> None:
    """Write the folder NAME, holding a small working game."""
    name = _sources.name_from(folder.name)
    if not _sources.NAME.fullmatch(name):
        raise InputError(f"{folder.name[:60]!r} will not do: {_sources.NAME_RULE}")
    if name in NAMES:
        raise InputError(f"{name} is a built-in game; choose another name")
    try:
        folder.mkdir()
        for path in _TEMPLATE.rglob("*.txt"):
            text = path.read_text(encoding="utf-8").replace("THIS_GAME", name)
            target = folder / path.relative_to(_TEMPLATE).with_suffix("")
            target.parent.mkdir(exist_ok=True)
            target.write_text(text.replace("THIS_TITLE", name.replace("_", " ").title()), "utf-8")
    except FileExistsError:
        raise InputError(f"{folder} exists; choose another name") from None
    except OSError as error:
        raise InputError(f"cannot write {folder}: {error.strerror}") from None
    say(f"Wrote {folder}; its rules are in {folder / 'rules.py'}. Try it:")
    say(f"  cardhall game check {shlex.quote(str(folder))}")
    say(f"  export {_sources.SETTING}={shlex.quote(str(folder.absolute()))}")
    say(f"  cardhall play {name} human house:greedy")


@game.command()
@click.argument("target", metavar="FOLDER|NAME")
def check(target: str) -> None:
    """Run the tests that every game must pass. Exits 2, and says what is wrong, if one fails."""
    checked = _find(target)
    try:
        played = check_game(checked)
        if checked.name not in NAMES:
            _check_in_another_process(checked)
        bots = _check_bots(checked) if sys.platform == "linux" else []
    except CheckError as error:
        raise InputError(f"{checked.name}: {error}") from None
    say(f"{checked.name} passes, in {count(played, 'random game')}.")
    say(f"In the sandbox these play it: {', '.join(bots)}." if bots else "The sandbox needs Linux.")
    if checked.sample is None:
        say("It has no `sample`, so its bots cannot use search.")


def _find(target: str) -> Game:
    source = _sources.in_folder(target)
    if source.problem and (_sources.NAME.fullmatch(target) or target.startswith("openspiel.")):
        if target.startswith("openspiel."):
            _registry.add(_sources.Source(target, _sources.OPENSPIEL))
        if source_of(target) or not os.path.exists(target):
            return get_game(target)
    if source.problem:
        raise InputError(source.problem)
    if source.name in NAMES:
        if not os.path.samefile(source.folder, _sources.built_in(source.name).folder):
            raise InputError(f"{source.name} is a built-in game; give the folder another name")
        return get_game(source.name)
    # An installed package's folder need not have its game's name.
    known = (each for each in _sources.installed() if each.folder == source.folder)
    _registry.add(source := next(known, source))
    return get_game(source.name)


def _check_in_another_process(game: Game) -> None:
    """Each process orders a set of strings in its own way, which only another one can show."""
    command = [sys.executable, "-P", "-c", _PRINT_SPECIMEN, *(source_of(game.name) or ())]
    other = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    run = subprocess.run(
        command, env=os.environ | {"PYTHONHASHSEED": other}, capture_output=True, text=True
    )
    if run.returncode:
        raise CheckError(f"it fails in another process:\n{run.stderr.strip()}")
    if seed := seed_that_differs(game, json.loads(run.stdout.splitlines()[-1])):
        raise CheckError(
            f"the seed {seed} gives another game in another process; "
            "sort a set before you shuffle it or loop over it"
        )


def _check_bots(game: Game) -> list[str]:
    """The starter, with the imports of an upload, and each house bot must play a deal."""
    from referee.bots.log import Log
    from referee.match import Match
    from sandbox.errors import SandboxError
    from worker.runtimes.registry import DEFAULT_RUNTIME, seat_bot
    from worker.seats.fork_servers import ForkServers
    from worker.seats.matches import play_sandboxed

    starter = DEFAULT_RUNTIME.starter(game, "starter.py")
    programs = {"the starter": Program({"starter.py": starter}, public_only=True)}
    programs |= {f"house:{name}": house_program(game, name) for name in house_bots(game)}
    match = Match(game, game.ladder_bots, "check-0", 1, rotated=False)
    with ForkServers([game.name]) as servers:
        for name, program in programs.items():
            try:
                seats = range(match.bot_count)
                players = [seat_bot(game, program, Log(), servers, Limits()) for _ in seats]
                fouls = play_sandboxed(match, players).fouls
            except SandboxError as error:
                raise CheckError(
                    f"it does not run in the sandbox, where the top of its rules can import only "
                    f"the standard library, referee.rules and its own modules: {error}"
                ) from None
            if fouls:
                raise CheckError(f"{name} fouls with seed check-0: {fouls[0].message}")
    return list(programs)
