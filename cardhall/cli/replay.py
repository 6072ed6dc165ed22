"""cardhall replay"""

from collections.abc import Mapping, Sequence
from pathlib import Path

import click

from cardhall.cli import output
from cardhall.cli.output import say
from cardhall.cli.records import read_record
from cardhall.local.records import check_writable, save
from cardhall.local.results import games_as_json
from cardhall.local.seating import seating_for_command
from referee.bots.messages import MAX_LEVEL
from referee.errors import InputError
from referee.pairs import pairs_in
from referee.records.record import Record
from referee.records.substitute import SubstitutePlayer
from referee.reports import with_traceback
from referee.scoring import points
from referee.wording import count


@click.command()
@click.argument("source", metavar="FILE|URL")
@click.option("--verify", is_flag=True, help="Only check every move, result and hash.")
@click.option(
    "--html", type=Path, metavar="OUT", help="Write the replay viewer as one offline file."
)
@click.option("--bot", metavar="BOT", help="Run this bot in the place of a recorded one.")
@click.option("--as", "number", type=int, metavar="N", help="Which one, counted from 0.")
@click.option("--deal", type=int, metavar="D", help="Only this deal.")
@click.option(
    "--move", type=click.IntRange(1), metavar="M", help="With --bot and --deal: from this move on."
)
@output.param_option
@output.trusted_option
@output.json_option
def replay(
    source: str,
    verify: bool,
    html: Path | None,
    bot: str | None,
    number: int | None,
    deal: int | None,
    move: int | None,
    params: Sequence[str],
    trusted: bool,
    as_json: bool,
) -> None:
    """Read a recorded match move by move, or run your bot through it.

    With --bot, the others make their recorded moves, so their source is not needed. It stops at
    the first move that differs. With --deal, and --move, the bot is first fed the recorded games
    up to there, whatever it answers.

    \b
      cardhall replay match.json --deal 3
      cardhall replay match.json --html match.html
      cardhall replay http://127.0.0.1:8000/matches/12 --verify
      cardhall replay match.json --bot mine.py --as 0 --deal 3 --trusted
    """
    if bot is None and number is not None:
        raise InputError("--as goes with --bot")
    if move is not None and (bot is None or deal is None):
        raise InputError("--move goes with --bot and --deal")
    if html is not None:
        _check_out(html, source, bot)
    record = read_record(source)
    match = record.match
    if deal is not None and deal not in range(match.deals):
        raise InputError(f"the record has deals 0 to {match.deals - 1}, not {deal}")
    if bot is not None:
        longest = max((len(g.moves) for g in record.results.games if g.deal == deal), default=0)
        if move is not None and move > longest + 1:
            raise InputError(f"deal {deal} has {count(longest, 'move')} at most, not {move}")
        _run_bot(
            record,
            bot,
            _checked_number(record, number),
            deal,
            move,
            pairs_in(params),
            trusted,
            as_json,
        )
    elif html is not None:
        _export(record, html, deal, as_json)
    elif as_json:
        totals = points(match, record.results)
        bots = [{"name": n, "points": p} for n, p in zip(record.bots, totals, strict=True)]
        games = [game for game in games_as_json(record) if deal in (None, game["deal"])]
        about = {"game": match.game.name, "seed": match.seed, "digest": record.digest()}
        output.say_json({**about, "bots": bots, "games": games})
    elif verify:
        games_played = count(len(record.results.games), "game")
        say(f"Verified: every move and result of {games_played} follows from the seed and rules.")
        say(f"digest {record.digest()}")
    else:
        lines = output.game_lines(record, output.MOVES, {}, deal)
        for line in (*lines, "", *output.tally(record), f"digest {record.digest()}"):
            say(line)


def _check_out(out: Path, source: str, bot: str | None) -> None:
    if bot is not None:
        raise InputError("--html does not go with --bot")
    check_writable(out)
    if out.resolve() == Path(source).resolve():
        raise InputError(f"--html would overwrite the record {source}; name another file")


def _export(record: Record, out: Path, deal: int | None, as_json: bool) -> None:
    from api.matches.export import MOST_MOVES, deals_that_fit, viewer_file

    deals = deals_that_fit(record) if deal is None else [deal]
    save(viewer_file(record, deals), out)
    if as_json:
        output.say_json({"html": str(out), "deals": deals})
    elif deal is None and len(deals) < record.match.deals:
        say(f"Wrote {out} with {len(deals):,} of the {count(record.match.deals, 'deal')}.")
        say(f"A file holds about {MOST_MOVES:,} moves; --deal D exports any other deal.")
    else:
        say(f"Wrote {out} with {count(len(deals), 'deal')}. Open it in a browser.")


def _checked_number(record: Record, number: int | None) -> int:
    if number is None or number not in range(len(record.bots)):
        choices = ", ".join(f"--as {bot} for {name}" for bot, name in enumerate(record.bots))
        raise InputError(f"say whose place the bot takes: {choices}")
    return number


def _run_bot(
    record: Record,
    bot: str,
    number: int,
    deal: int | None,
    move: int | None,
    params: Mapping[str, str],
    trusted: bool,
    as_json: bool,
) -> None:
    with seating_for_command(record.match.game, trusted) as seating:
        player = seating.seat(bot, MAX_LEVEL, trace_returns=True, params=params)
        substitute = SubstitutePlayer(record, number, player, deal, move or 1)
        differences = substitute.play()
    fouls = [
        {"deal": f.deal, "kind": f.kind, "message": with_traceback(f.message, f.traceback)}
        for f in substitute.fouls
    ]
    if as_json:
        found = {"difference": next(iter(differences), None), "differences": differences}
        output.say_json({**found, "fouls": fouls, "log": player.log.text()})
        return
    for message in player.log.messages:
        if deal in (None, message.deal):
            where = f"deal {message.deal}, rotation {message.rotation}, move {message.move + 1}"
            say(f"[{where}] {message.text}")
    for foul in fouls:
        say(f"{bot} fouled in deal {foul['deal']} ({foul['kind']}): {foul['message']}\n")
    for same in substitute.first_moves.values() if move else ():
        say(f"At {same}, as in the record.")
    for difference in differences:
        say(f"{bot} did not repeat the record: {difference}.")
    if differences:
        return
    if deal is not None:
        say(f"{bot} played as {record.bots[number]} did in the record, in deal {deal}.")
    else:
        moves = count(player.decisions, "move")
        say(f"{bot} played as {record.bots[number]} did in the record, over {moves}.")
