"""Replaces built-in functions, also where a library has kept one under a name of its own."""

import gc
from collections.abc import Callable, Iterable, Mapping
from types import ModuleType
from typing import Any


class Rebinding:
    """Made in the fork server, where the search is paid for once, and applied in each child."""

    def __init__(self, module: ModuleType, names: Iterable[str]) -> None:
        originals = [(name, vars(module)[name]) for name in names if name in vars(module)]
        name_of = {id(function): name for name, function in originals}
        self._places: list[tuple[dict[Any, Any], Any, str]] = []
        self._wrappers: list[tuple[Any, str]] = []
        for holder in gc.get_referrers(*(function for _, function in originals)):
            if type(holder) is staticmethod:
                self._wrappers.append((holder, name_of[id(holder.__func__)]))
            elif type(holder) is dict and not _is_ours(holder):
                self._places += [
                    (holder, key, name_of[id(value)])
                    for key, value in holder.items()
                    if id(value) in name_of
                ]
        # A class's method cache may still point to one of these, without owning it.
        self._originals = originals

    def apply(self, replacements: Mapping[str, Callable[..., Any]]) -> None:
        for namespace, key, name in self._places:
            namespace[key] = replacements[name]
        for wrapper, name in self._wrappers:
            wrapper.__init__(replacements[name])


def _is_ours(namespace: dict[Any, Any]) -> bool:
    """The sandbox's own modules need the real functions."""
    return str(namespace.get("__name__")).startswith("sandbox.")
