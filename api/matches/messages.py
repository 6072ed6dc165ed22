"""A bot's messages in one game of a match, and whether any are missing."""

from api.context import reader
from api.matches.present import own_messages
from ladder.matches.models import Entry
from ladder.trials.trials import run_again
from referee.bots.log import Message, where_cut
from referee.match import Match
from referee.records.frames import Data


def messages_in(
    match: Match, entry: Entry, name: str, deal: int, rotation: int
) -> tuple[list[Message], Data | None]:
    """For the bot's owner: messages that include this game's, and a notice about them."""
    messages = own_messages(entry)
    if not (cut := where_cut(messages)):
        return messages, None

    def order_of_play(deal: int, rotation: int) -> tuple[int, int, int]:
        return match.block_of(deal).start, rotation, deal

    if order_of_play(deal, rotation) < order_of_play(cut.deal, cut.rotation):
        return messages, None
    if trial := run_again(reader(), entry, deal, rotation):
        text = (
            f"These messages come from taking {name} through the recorded moves again. "
            "A bot that watches the clock may have written others in the match."
        )
        text += f" This time, {trial.error}." if trial.error else ""
        return trial.messages(), {"bot": entry.position, "text": text, "is_missing": False}
    when = "during" if (deal, rotation) == (cut.deal, cut.rotation) else "before"
    text = f"Messages of {name} are missing here: its log for the match filled up {when} this game."
    return messages, {"bot": entry.position, "text": text, "is_missing": True}
