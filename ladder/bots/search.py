"""Finds bots by their own names or their owners'."""

import unicodedata

from sqlalchemy import ColumnElement

from ladder.accounts.models import HIDDEN, User
from ladder.bots.models import Bot


def folded(words: str) -> str:
    """Neither database ignores case beyond ASCII on every installation, so names are folded here.

    >>> folded("ÉCLAIR Straße")
    'éclair strasse'
    """
    return unicodedata.normalize("NFKC", words).casefold()


def bots_matching(words: str) -> ColumnElement[bool]:
    owner = User.folded_name.contains(folded(words), autoescape=True)
    by_owner = Bot.owner.has(owner & ~User.name.startswith(HIDDEN))
    return Bot.folded_name.contains(folded(words), autoescape=True) | by_owner
