"""cardhall duel"""

import secrets
from collections.abc import Sequence
from contextlib import closing

import click

from cardhall.cli import output
from cardhall.cli.output import say
from cardhall.cli.play import FOULS_SHOWN
from cardhall.cli.records import keep_record
from cardhall.cli.seating import Seating, bot_name, require_linux
from referee.duel import FILLER, DuelTerms, Score, in_words
from referee.games import get_game
from referee.match import Results
from referee.pairs import pairs_in
from referee.records.outcome import Outcome
from referee.records.record import Record
from referee.reports import foul_report
from referee.stats.sequential import DEFAULT_CAP
from referee.wording import count


@click.command()
@click.argument("game_name", metavar="GAME")
@click.argument("new", metavar="NEW")
@click.argument("old", metavar="OLD")
@click.option("--seed", help="Any text. The same seed gives the same duel.  [default: random]")
@click.option("--cap", type=int, default=DEFAULT_CAP, show_default=True, help="The most deals.")
@output.cores_option
@output.game_options
@output.json_option
def duel(
    game_name: str,
    new: str,
    old: str,
    seed: str | None,
    cap: int,
    cores: int | None,
    options: Sequence[str],
    as_json: bool,
) -> None:
    """Find out whether NEW is better than OLD.

    Plays duplicate deals on all cores until a sequential test decides or the cap is reached.
    NEW and OLD are bots as in `play`, and house:greedy takes any other seats.

    \b
      cardhall duel rummy mine.py yesterday.py
      cardhall duel tarot mine.py house:expert --cap 2000 --json
    """
    require_linux()
    game = get_game(game_name)
    seed = secrets.token_hex(6) if seed is None else seed
    terms = DuelTerms(game, seed, game.read_options(pairs_in(options)), cap)
    score, fouls = _play_duel(terms, new, old, cores)
    report = terms.report(score)
    if as_json:
        about = {"game": game.name, "seed": seed, "new": bot_name(new), "old": bot_name(old)}
        output.say_json({**about, "cap": cap, **report, "foul_messages": fouls})
        return
    for foul in fouls:
        say(f"{foul}\n")
    say(f"{game.name}, {count(report['deals'], 'deal')}, seed {seed}")
    say(f"{new} won {score.wins:,}, drew {score.draws:,} and lost {score.losses:,}.")
    if score.new_fouls or score.old_fouls:
        say(f"Fouls: {new} {score.new_fouls:,}, {old} {score.old_fouls:,}.")
    say(in_words(report, new, old))


def _play_duel(terms: DuelTerms, new: str, old: str, cores: int | None) -> tuple[Score, list[str]]:
    """The score at the verdict, and the first fouls in words."""
    from worker.blocks import play_block_anew
    from worker.seats.fork_servers import ForkServers
    from worker.seats.parallel import map_in_parallel, usable_cores

    bots = [{"new": new, "old": old, "house": FILLER}[role] for role in terms.roles]
    score, fouls = Score(), list[str]()
    with Seating(terms.game, trusted=False) as seating, output.progress_line() as show:
        specs = [seating.bot_spec(seating.seat(bot, log_level=0)) for bot in bots]

        def play(block: int, fork_servers: ForkServers) -> Results:
            match = terms.match(block)
            return play_block_anew(match, range(match.deals), specs, fork_servers).results

        show(0, "playing the first deals")
        assert seating.fork_servers is not None
        processes = cores or usable_cores()
        with closing(
            map_in_parallel(play, terms.blocks, processes, terms.game.name, seating.fork_servers)
        ) as each:
            for results in each:
                record = Record(terms.match(score.blocks), list(map(bot_name, bots)), results)
                score = terms.add(score, Outcome.of(record))
                report = terms.report(score)
                # The fouls that end a duel matter more than stray ones before them.
                fouls = [] if score.forfeited_by else fouls
                fouls += _fouls_in_words(record, bots, FOULS_SHOWN - len(fouls))
                if report["verdict"] != "undecided":
                    break
                show(report["progress"], f"{report['deals']:,} deals. {in_words(report, new, old)}")
    return score, fouls


def _fouls_in_words(record: Record, bots: Sequence[str], most: int) -> list[str]:
    fouls = record.results.fouls[:most]
    saved_as = keep_record(record) if fouls else ""
    return [
        f"{bots[foul.bot]} fouled ({foul.kind}): {foul_report(foul, saved_as, bots[foul.bot])}"
        for foul in fouls
    ]
