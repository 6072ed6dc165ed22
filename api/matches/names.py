"""Tells bots of one name apart."""

from collections.abc import Sequence

from ladder.bots.models import Bot


def distinct_names(bots: Sequence[Bot]) -> list[str]:
    """Each bot's present name, with its version and its owner where another has the same name."""

    def name(bot: Bot) -> str:
        namesakes = [other for other in bots if other.name == bot.name and other.id != bot.id]
        if not namesakes:
            return bot.name
        has_one_owner = all(other.owner_id == bot.owner_id for other in namesakes)
        return f"{bot.name} v{bot.version}" + ("" if has_one_owner else f" by {bot.owner.name}")

    return list(map(name, bots))
