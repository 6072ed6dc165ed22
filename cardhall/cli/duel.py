"""cardhall duel"""

import secrets
from collections.abc import Sequence
from typing import Any

import click

from cardhall.cli import output
from cardhall.cli.output import say
from cardhall.local.duels import play_duel
from cardhall.local.seating import require_linux, seating_for_command
from referee.duel import MEASURES, DuelTerms, Role, in_words
from referee.folders import anchor_of
from referee.games import get_game
from referee.pairs import pairs_in
from referee.payoffs import payoff_in_words
from referee.stats.sequential import DEFAULT_CAP
from referee.wording import count


@click.command()
@click.argument("game_name", metavar="GAME")
@click.argument("new", metavar="NEW")
@click.argument("old", metavar="OLD")
@click.option("--seed", help="Any text. The same seed gives the same duel.  [default: random]")
@click.option("--cap", type=int, default=DEFAULT_CAP, show_default=True, help="The most deals.")
@click.option(
    "--by",
    type=click.Choice(MEASURES),
    default="deals",
    show_default=True,
    help="Judge by the deals won, or by the mean payoff.",
)
@click.option("--fill", metavar="BOT", help="For other seats.  [default: house:greedy, if any]")
@output.param_option
@output.cores_option
@output.game_options
@output.json_option
def duel(
    game_name: str,
    new: str,
    old: str,
    seed: str | None,
    cap: int,
    by: str,
    fill: str | None,
    params: Sequence[str],
    cores: int | None,
    options: Sequence[str],
    as_json: bool,
) -> None:
    """Find out whether NEW is better than OLD.

    Plays duplicate deals on all cores until a sequential test decides or the cap is reached.
    NEW and OLD are bots as in `play`, and --param goes to NEW.

    \b
      cardhall duel rummy mine.py yesterday.py
      cardhall duel tarot mine.py house:expert --cap 2000 --json
    """
    require_linux()
    game = get_game(game_name)
    seed = secrets.token_hex(6) if seed is None else seed
    terms = DuelTerms(game, seed, game.read_options(pairs_in(options)), cap, by)
    fill = fill or anchor_of(game)
    bots: dict[Role, str] = {"new": new, "old": old, "house": fill}
    with seating_for_command(game, trusted=False) as seating, output.progress_line() as show:

        def on_report(report: dict[str, Any]) -> None:
            show(report["progress"], f"{report['deals']:,} deals. {in_words(report, new, old)}")

        show(0, "playing the first deals")
        report = play_duel(terms, bots, pairs_in(params), seating, cores, on_report)
    if as_json:
        output.say_json(report)
        return
    for foul in report["foul_messages"]:
        say(f"{foul}\n")
    say(f"{game.name}, {count(report['deals'], 'deal')}, seed {seed}")
    say(f"{new} won {report['wins']:,}, drew {report['draws']:,} and lost {report['losses']:,}.")
    mine, theirs, lead = (payoff_in_words(*each.values()) for each in report["payoffs"].values())
    if lead:
        say(f"Mean payoff a game: {new} {mine}, {old} {theirs}, a lead of {lead}.")
    if any((fouls := report["fouls"]).values()):
        say(f"Fouls: {new} {fouls['new']:,}, {old} {fouls['old']:,}.")
    say(in_words(report, new, old, fill))
