"""cardhall queue and cancel"""

import click

from cardhall.cli import output
from cardhall.cli.output import say
from cardhall.cli.server import chosen_server
from referee.wording import rough_duration

kind_argument = click.argument("kind", type=click.Choice(["match", "duel"], case_sensitive=False))
id_argument = click.argument("number", metavar="ID", type=click.IntRange(1, 10**15))


@click.command()
@output.json_option
def queue(as_json: bool) -> None:
    """Show your checks and matches that a server has not finished."""
    answer = chosen_server().get("/queue")
    if as_json:
        output.say_json(answer)
        return
    for each in answer["items"]:
        left = each["seconds_left"]
        name = f"{'match' if each['kind'] == 'match' else 'check of bot'} {each['id']}"
        parts = [name + (f" of duel {each['duel_id']}" if each["duel_id"] else ""), each["status"]]
        parts += [f"{int(100 * each['progress'])}% played"] * (each["kind"] == "match")
        parts.append("no worker is running" if left is None else f"{rough_duration(left)} left")
        say(", ".join(parts))
    if more := answer["count"] - len(answer["items"]):
        say(f"And {more:,} more.")
    if not answer["count"]:
        say("Nothing of yours is waiting.")


@click.command()
@kind_argument
@id_argument
@output.json_option
def cancel(kind: str, number: int, as_json: bool) -> None:
    """Cancel a match or a duel that you asked a server for. An admin may cancel anyone's.

    \b
      cardhall cancel match 412
      cardhall cancel duel 7
    """
    route = "matches" if kind == "match" else "duels"
    answer = chosen_server().post(f"/{route}/{number}/cancel", {})
    if as_json:
        output.say_json(answer)
    else:
        say(f"{kind.capitalize()} {number} is cancelled.")
