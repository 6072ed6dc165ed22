"""What the commands print: progress, games and tallies."""

import json
import os
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import click

from referee.bots.log import Log
from referee.bots.usage import BotUsage
from referee.chance import deal_seed
from referee.match import PlayedGame
from referee.records.record import Record
from referee.records.replay import narrate, place, positions
from referee.reports import escape_controls
from referee.scoring import points
from referee.shares import mean_payoffs, shares
from referee.wording import count

GAMES, MOVES, MESSAGES = 2, 3, 4
"""The debug level from which each is shown."""

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
trusted_option = click.option(
    "--trusted", is_flag=True, help="Run your own Python bots in this process, with no sandbox."
)
game_options = click.option(
    "--option", "options", multiple=True, metavar="K=V", help="An option of the game."
)
param_option = click.option(
    "--param", "params", multiple=True, metavar="K=V", help="For the first bot's referee.param."
)
cores_option = click.option(
    "--cores", type=click.IntRange(1, 1024), metavar="N", help="How many to use.  [default: all]"
)


def say(text: str, err: bool = False) -> None:
    click.echo(escape_controls(text), err=err)


def say_json(value: object) -> None:
    click.echo(json.dumps(value))


@contextmanager
def progress_line() -> Iterator[Callable[[float, str], None]]:
    """Shows a share from 0 to 1 and some words on a terminal, and wipes them at the end."""

    def write(text: str) -> None:
        if sys.stderr.isatty():
            width = os.get_terminal_size(sys.stderr.fileno()).columns or 80
            click.echo(f"\r{escape_controls(text)[: width - 1]}\x1b[K", nl=False, err=True)

    try:
        yield lambda share, words: write(f"[{'#' * int(10 * share):.<10}] {words}")
    finally:
        write("")


@contextmanager
def counting_games(total: int) -> Iterator[Callable[[int], None]]:
    """A progress line that is told of games as they end, and redrawn ten times a second at most."""
    played, due = 0, 0.0

    def add(games: int) -> None:
        nonlocal played, due
        played += games
        if time.monotonic() >= due:
            due = time.monotonic() + 0.1
            show(played / max(total, 1), f"{played:,} of {count(total, 'game')}")

    with progress_line() as show:
        add(0)
        yield add


def with_rank_in_words(row: dict[str, Any]) -> dict[str, Any]:
    rank = f"{'=' * row['tied']}{row['rank']}"
    return {**row, "rank": rank, "range": f"{row['best_rank']}-{row['worst_rank']}"}


def labels(record: Record) -> list[str]:
    """The bots' names, numbered where two are the same."""
    names = record.bots
    return [f"{n} ({bot})" if names.count(n) > 1 else n for bot, n in enumerate(names)]


def game_lines(
    record: Record, level: int, logs: Mapping[int, Log], only_deal: int | None = None
) -> Iterator[str]:
    names = labels(record)
    notes: dict[tuple[int, int], dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    for bot, log in logs.items() if level >= MESSAGES else ():
        for message in log.messages:
            lines = (f"    [{names[bot]}] {line}" for line in message.text.split("\n"))
            notes[message.deal, message.rotation][message.move] += lines
    fouls = defaultdict(list)
    for foul in record.results.fouls:
        fouls[foul.deal, foul.rotation].append(f"; {names[foul.bot]} fouled ({foul.kind})")

    for game in record.results.games if level >= GAMES else ():
        seated = [names[bot] for bot in record.match.seating(game.rotation)]
        game_notes = notes.pop((game.deal, game.rotation), {})
        if only_deal not in (None, game.deal):
            continue
        if level >= MOVES:
            yield from _move_lines(record, game, seated, game_notes)
        payoffs = ", ".join(f"{n} {p:+}" for n, p in zip(seated, game.payoffs, strict=True))
        yield (
            f"{place(game)}, seed {deal_seed(record.match.seed, game.deal)}: {payoffs} "
            f"after {count(game.rounds, 'round')}{''.join(fouls[game.deal, game.rotation])}"
        )
    # What is left came before a foul in powerup, and belongs to no game.
    for game_notes in notes.values():
        yield from (line for lines in game_notes.values() for line in lines)


def _move_lines(
    record: Record, game: PlayedGame, seated: Sequence[str], notes: Mapping[int, list[str]]
) -> Iterator[str]:
    yield f"\n{place(game).capitalize()}: " + ", ".join(
        f"{name} in seat {seat}" for seat, name in enumerate(seated)
    )
    for zone in next(positions(record.match, game))[0].zones():
        if zone.seen_by and zone.cards:
            yield f"  {zone.name}: {' '.join(map(record.match.game.card_name, zone.cards))}"
    for number, (seat, words) in enumerate(narrate(record.match, game)):
        yield from notes.get(number, ())
        yield f"  {number + 1}. {seated[seat]} {words}"
    yield from notes.get(len(game.moves), ())


def tally(record: Record) -> Iterator[str]:
    match, results = record.match, record.results
    yield f"{match.game.name}, {count(match.deals, 'deal')}, seed {match.seed}"
    columns = {
        "bot": labels(record),
        **_games_won_lost_drawn(record),
        "fouls": [str(sum(f.bot == bot for f in results.fouls)) for bot in range(match.bot_count)],
        "points": [f"{total:.1f}".removesuffix(".0") for total in points(match, results)],
    }
    if parts := shares(match, results):
        columns["share"] = [f"{part.share:.1%}" for part in parts]
        columns["95% interval"] = [f"{part.low:.1%} to {part.high:.1%}" for part in parts]
    if not match.game.solitaire:
        payoffs = mean_payoffs(match, results)
        columns["mean payoff"] = ["" if mean is None else f"{mean:+.2f}" for mean in payoffs]
    else:
        rounds = [
            [g.rounds for g in results.games if g.rotation == b] for b in range(match.bot_count)
        ]
        columns["rounds"] = [f"{sum(r) / max(len(r), 1):.1f}" for r in rounds]
    if match.bot_count == 1:
        columns = {name: columns[name] for name in ("bot", "fouls", "rounds")}
    widths = [max(map(len, [name, *cells])) for name, cells in columns.items()]
    for first, *rest in [list(columns), *zip(*columns.values(), strict=True)]:
        yield "  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])])


def cpu_in_words(usage: BotUsage, limit: float) -> str:
    mean, worst = usage.cpu_per_game, usage.worst_cpu
    return f"{mean:.3f} s of CPU a game, and {worst:.3f} s at worst, of the {limit:g} s allowed"


def _games_won_lost_drawn(record: Record) -> dict[str, list[str]]:
    match = record.match
    counts = {word: [0] * match.bot_count for word in ("won", "lost", "drawn")}
    fouled = {(foul.deal, foul.bot) for foul in record.results.fouls if foul.stage == "game"}
    alone: dict[int, dict[int, float]] = defaultdict(dict)
    margins: list[tuple[int, float]] = []
    for game in record.results.games:
        if not match.game.solitaire:
            mean = sum(game.payoffs) / len(game.payoffs)  # Not every game's add up to zero.
            over_mean = [round(payoff - mean, 9) for payoff in game.payoffs]
            margins += zip(match.seating(game.rotation), over_mean, strict=True)
        else:
            failed = (game.deal, game.rotation) in fouled
            alone[game.deal][game.rotation] = -1e9 if failed else game.payoffs[0]
    # A game played alone is measured against the best of the others on the same deal.
    for payoffs in alone.values():
        for bot, mine in payoffs.items():
            others = (payoff for other, payoff in payoffs.items() if other != bot)
            margins.append((bot, mine - max(others, default=-1e8)))
    for bot, margin in margins:
        counts["won" if margin > 0 else "lost" if margin < 0 else "drawn"][bot] += 1
    return {word: list(map(str, numbers)) for word, numbers in counts.items()}
