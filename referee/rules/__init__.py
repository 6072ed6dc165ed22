"""The public interface for games. docs/guides/adding-a-game.md is its manual."""

from referee.game import Fact, Option, Zone
from referee.rules._base import Rules, deal_hidden
from referee.rules._view import View

__all__ = ["Fact", "Option", "Rules", "View", "Zone", "deal_hidden"]
