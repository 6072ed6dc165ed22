"""cardhall doctor"""

import textwrap

import click

from cardhall.cli import output
from cardhall.cli.output import say
from cardhall.local.seating import require_linux
from sandbox.offered import OFFERED
from worker.runtimes.registry import RUNTIMES


@click.command()
@click.option("--modules", is_flag=True, help="List the modules that a bot may import instead.")
@output.json_option
@click.pass_context
def doctor(context: click.Context, modules: bool, as_json: bool) -> None:
    """Try each wall of the sandbox on this machine. Exits 1 if a required one fails.

    \b
      cardhall doctor
      cardhall doctor --modules
    """
    if modules:
        names = sorted({*OFFERED, "numpy", "referee"})
        output.say_json({"modules": names}) if as_json else say(textwrap.fill(" ".join(names), 80))
        return
    require_linux()
    from sandbox.host.selftest import examine_walls

    walls = [*examine_walls(), *(wall for each in RUNTIMES.values() for wall in each.self_test())]
    safe = all(wall.holds for wall in walls if wall.required)
    if as_json:
        output.say_json({"safe": safe, "walls": [wall._asdict() for wall in walls]})
    else:
        for wall in walls:
            verdict = "holds" if wall.holds else "FAILS" if wall.required else "missing"
            say(f"{verdict:8}{wall.name:16}{wall.detail}")
            if not wall.holds:
                say(f"{'':24}To get it: {wall.remedy}.")
        say("\nEvery required wall holds." if safe else "\nThe server will refuse to start here.")
    context.exit(0 if safe else 1)
