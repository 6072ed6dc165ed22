"""cardhall build"""

from pathlib import Path

import click

from cardhall.cli import output
from cardhall.local.records import check_writable, save
from referee.bots.limits import Limits
from referee.bots.uploads import read_upload
from referee.errors import InputError
from worker.runtimes import registry


@click.command()
@click.argument("source", type=Path)
@click.option(
    "-o", "--output", "target", type=Path, metavar="BOT.wasm", help="[default: by SOURCE]"
)
@output.json_option
def build(source: Path, target: Path | None, as_json: bool) -> None:
    """Build a WebAssembly bot from C, C++ or Rust, with the toolchain on this machine.

    SOURCE is a file or a folder. `play`, `check`, `duel` and `submit` also build it themselves.

    \b
      cardhall build mine.cpp
      cardhall build my_crate -o mine.wasm
    """
    upload = read_upload(source, Limits.from_environment())
    if (built := registry.build(upload)) is None:
        raise InputError(
            f"{source} needs no building: only C++, Rust and C with a main function are built"
        )
    program = registry.prepare(built)
    suffix = registry.RUNTIMES[program.language].suffix
    target = target or Path(built.name).with_suffix(suffix)
    if target.suffix != suffix:
        raise InputError(f"the name after -o must end in {suffix}, unlike {target}")
    check_writable(target)
    save(next(iter(program.files.values())), target)
    if as_json:
        output.say_json({"file": str(target)})
    else:
        output.say(f"Wrote {target}: {target.stat().st_size:,} bytes.")
