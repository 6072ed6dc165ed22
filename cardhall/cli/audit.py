"""cardhall audit"""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import click

from cardhall.cli import output
from cardhall.cli.output import say
from ladder.contests.audit import Bundle, open_zip, read_sources
from ladder.contests.limits import read_limits
from referee.bots.limits import Limits
from referee.errors import InputError
from referee.match import Results
from referee.records.record import Record
from referee.records.substitute import first_difference
from referee.wording import count

_DIFFERENCES_SHOWN = 10
_OWN_COPY = (
    "the seed was checked only against the bundle's own copy of the commitment, which a forger "
    "could have changed too; give the hash that was published with --commitment HASH"
)


@click.command()
@click.argument("path", metavar="BUNDLE", type=Path)
@click.option("--commitment", metavar="HASH", help="The hash published when the contest began.")
@click.option(
    "--sources", type=Path, metavar="ZIP|DIR", help="The entries' files, to play the final again."
)
@output.cores_option
@output.json_option
def audit(
    path: Path, commitment: str | None, sources: Path | None, cores: int | None, as_json: bool
) -> None:
    """Check a contest's final from its bundle, with no server. Exits 2 if it was altered.

    \b
      cardhall audit contest-1.zip --commitment HASH
      cardhall audit contest-1.zip --commitment HASH --sources contest-1-sources.zip
    """
    if sources:
        # Imported here, because an audit without sources must work where the sandbox cannot load.
        from cardhall.local.seating import require_linux

        require_linux()
    with open_zip(path) as archive, output.progress_line() as show:
        try:
            bundle = Bundle(archive)
            matches = len(bundle.manifest.schedule)
            uploads = read_sources(bundle.manifest, sources) if sources else None
            games = bundle.audit(commitment, lambda n: show(n / matches, f"checking match {n:,}"))
        except InputError as error:
            raise InputError(f"the audit fails: {error}") from None
        differences, timed = _play_again(bundle, uploads, cores, show) if uploads else (None, 0)

    whose = "the published commitment" if commitment else "the bundle's copy of the commitment"
    sources_of_schedule = "the seed"
    if bundle.schedule.is_in_rounds:
        sources_of_schedule += " and the earlier rounds' results"
    proved = [
        f"the seed matches {whose}",
        f"the schedule and the deals follow from {sources_of_schedule}, and no match is missing",
        f"every move and result of {count(games, 'game')} follows from the deals and the rules",
        "the standings follow from the results",
    ]
    unproved = ["that the entries and terms are those of the contest: entrants can compare theirs"]
    chose = "that the bots chose those moves or committed those fouls"
    if differences is None:
        unproved.insert(0, f"{chose}, which takes --sources")
    else:
        proved.append(
            "the sources have the entries' hashes, and made the same moves and fouls again in "
            f"{matches - len(differences) - timed:,} of the {matches:,} matches"
        )
        if timed:
            unproved.insert(0, f"{chose} in the matches ({timed:,}) where a bot called time_left")
        if differences:
            unproved.insert(0, f"{chose} where they did not repeat, as an honest bot may not")
    warnings = [] if commitment else [_OWN_COPY]
    about = {"contest": bundle.manifest.contest, "matches": matches, "games": games}
    if as_json:
        findings = {"proved": proved, "not_proved": unproved, "did_not_repeat": differences}
        output.say_json({**about, **findings, "warnings": warnings})
        return
    say(f"The final of {bundle.manifest.contest} passes the audit.")
    shown = (differences or [])[:_DIFFERENCES_SHOWN]
    for title, lines in (("Proved", proved), ("Not proved", unproved), ("Did not repeat", shown)):
        if lines:
            say("\n  - ".join([f"{title}:", *lines]))
    for warning in warnings:
        say(f"Warning: {warning}.", err=True)


def _play_again(
    bundle: Bundle, uploads: list[bytes], cores: int | None, show: Callable[[float, str], None]
) -> tuple[list[str], int]:
    """Where each match that did not repeat first differs, and how many more a timed bot changed."""
    from worker.blocks import BotSpec, play_block_anew
    from worker.runtimes.registry import unpack
    from worker.seats.fork_servers import ForkServers
    from worker.seats.parallel import map_in_parallel, usable_cores

    about = bundle.manifest
    limits = read_limits(about.limits, Limits())
    bots = [
        BotSpec(unpack(entry.file, upload, limits), limits)
        for entry, upload in zip(about.entries, uploads, strict=True)
    ]

    def play(number: int, fork_servers: ForkServers) -> tuple[Results, bool]:
        table, results = [bots[bot] for bot in about.schedule[number]], Results()
        match, is_timed = bundle.match(number), False
        for block in match.blocks():
            played = play_block_anew(match, block, table, fork_servers)
            results.extend(played.results)
            is_timed |= any(usage.timed for _, _, usage, _ in played.usage)
        return results, is_timed

    differences, timed, total = [], 0, len(about.schedule)
    with (
        ForkServers([about.game]) as own,
        closing(map_in_parallel(play, total, cores or usable_cores(), about.game, own)) as played,
    ):
        for number, (results, is_timed) in enumerate(played):
            show(number / total, f"playing match {number:,} again")
            record = bundle.record(number)
            if difference := first_difference(record, Record(record.match, record.bots, results)):
                if is_timed:
                    timed += 1
                else:
                    differences.append(f"{bundle.place(number)}: {difference}")
    return differences, timed
