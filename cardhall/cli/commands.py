"""Finds a command, and turns what goes wrong into one line and an exit status."""

import io
import sys
from bdb import BdbQuit
from importlib import import_module

import click

from referee.errors import GameError, InputError
from referee.reports import escape_controls
from sandbox.errors import SandboxError

COMMANDS = {
    "new": "new",
    "build": "build",
    "play": "play",
    "duel": "duel",
    "check": "check",
    **dict.fromkeys(["games", "game"], "games"),
    "replay": "replay",
    "export": "export",
    **dict.fromkeys(["login", "submit", "leaderboard"], "client"),
    **dict.fromkeys(["queue", "cancel"], "queue"),
    "contest": "contest",
    "audit": "audit",
    "doctor": "doctor",
    **dict.fromkeys(["serve", "api", "worker", "scheduler"], "service"),
    "admin": "admin",
}
"""Each command, and the module of this package that holds it."""

REFUSED, BROKEN, INTERRUPTED = 2, 1, 130


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            from difflib import get_close_matches

            close = get_close_matches(cmd_name, COMMANDS, n=1)
            ctx.fail(
                f"No such command {cmd_name!r}." + (f" Did you mean {close[0]}?" if close else "")
            )
        command: click.Command = getattr(
            import_module(f"cardhall.cli.{COMMANDS[cmd_name]}"), cmd_name
        )
        return command


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="cardhall")
def cardhall() -> None:
    """An arena for card-game bots.

    \b
      cardhall new rummy
      cardhall play rummy rummy_bot.py house:greedy
      cardhall serve
    """


def run_command() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # Not every console has the suits.
    try:
        sys.exit(cardhall(prog_name="cardhall", standalone_mode=False))
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except (click.Abort, BdbQuit):
        sys.exit(INTERRUPTED)
    except InputError as error:
        click.echo(f"Error: {escape_controls(str(error))}", err=True)
        sys.exit(REFUSED)
    except GameError as error:
        if error.__cause__:
            from traceback import print_exception

            print_exception(error.__cause__)
        click.echo(f"Error: {error}", err=True)
        sys.exit(BROKEN)
    except SandboxError as error:
        click.echo(f"Error: the sandbox does not work here: {error}", err=True)
        sys.exit(BROKEN)
