"""cardhall export"""

import os
import secrets
import time
from pathlib import Path

import click

from cardhall.cli import output
from cardhall.learning.exports import write_arrays, write_lines
from cardhall.learning.recorded import read_decisions
from cardhall.local.records import check_writable
from referee.errors import InputError
from referee.wording import count

_WRITERS = {".jsonl": write_lines, ".npz": write_arrays}


@click.command()
@click.argument("source", metavar="RECORD")
@click.argument("out", metavar="OUT.jsonl|OUT.npz", type=Path)
@click.option("--bot", metavar="NAME", help="Only this bot's decisions.")
@output.json_option
def export(source: str, out: Path, bot: str | None, as_json: bool) -> None:
    """Turn a record, a match's address or a contest's bundle into training data.

    \b
      cardhall export match.json decisions.jsonl
      cardhall export contest-1.zip decisions.npz --bot ada
    """
    if not (write := _WRITERS.get(out.suffix.lower())):
        raise InputError(f"the output's name must end in .jsonl or .npz, and {out.name} does not")
    check_writable(out)
    if out.exists() and os.path.exists(source) and out.samefile(source):
        raise InputError(f"cannot write {out}: it is the record itself")
    # Written beside its place, so that a failure leaves an earlier export whole.
    partial = out.with_name(f".export-{secrets.token_hex(4)}.partial")
    try:
        with output.progress_line() as show, partial.open("xb") as file:
            due = 0.0

            def on_progress(share: float) -> None:
                nonlocal due
                if time.monotonic() >= due:
                    due = time.monotonic() + 0.1
                    show(share, "exporting")

            counts = write(read_decisions(source, bot, on_progress), file)
        if not counts["decisions"]:
            raise InputError("there is no decision to export: games with a foul are left out")
        partial.replace(out)
    except OSError as error:
        raise InputError(f"cannot write {out}: {error.strerror}") from None
    finally:
        partial.unlink(missing_ok=True)
    if as_json:
        output.say_json({"file": str(out), **counts})
        return
    output.say(f"Wrote {count(counts['decisions'], 'decision')} to {out}.")
    if left_out := counts.get("without_action"):
        output.say(f"The action is -1 for {count(left_out, 'move')} that no action makes.")
