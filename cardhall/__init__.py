"""Cardhall, an arena for card-game bots, as a Python library: see docs/reference/library.md.

Each name is imported when it is first used, so that the `cardhall` command starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cardhall.learning.environments import env, gym_env
    from cardhall.learning.recorded import decisions
    from cardhall.local.library import duel, play
    from referee.errors import InputError
    from sandbox.errors import SandboxError

__all__ = ["InputError", "SandboxError", "decisions", "duel", "env", "gym_env", "play"]

_MODULES = {
    "InputError": "referee.errors",
    "SandboxError": "sandbox.errors",
    "decisions": "cardhall.learning.recorded",
    "duel": "cardhall.local.library",
    "env": "cardhall.learning.environments",
    "gym_env": "cardhall.learning.environments",
    "play": "cardhall.local.library",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'cardhall' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return __all__
