"""Hands a child the code of library modules, which it cannot read from disk itself."""

import marshal
import os
import sys
import sysconfig
from collections.abc import Iterable
from functools import lru_cache
from importlib.machinery import PathFinder, SourceFileLoader
from importlib.util import find_spec


def folder_holding(package: str) -> str:
    """The entry of `sys.path` that a package comes from, found without importing it."""
    spec = find_spec(package)
    assert spec is not None
    assert spec.origin is not None
    return os.path.dirname(os.path.dirname(spec.origin))


class Library:
    """The standard library and some named packages. All of it is public code."""

    def __init__(self, packages: Iterable[str]) -> None:
        self._folders = dict.fromkeys(sys.stdlib_module_names, sysconfig.get_path("stdlib"))
        self._folders |= {package: folder_holding(package) for package in packages}
        self.find = lru_cache(maxsize=1024)(self._find)

    def _find(self, name: str) -> tuple[bool, bytes] | None:
        """Whether the module is a package, and its marshalled code. `name` is hostile."""
        parts = name.split(".")
        if parts[0] not in self._folders or not all(map(str.isidentifier, parts)):
            return None
        folder = os.path.join(self._folders[parts[0]], *parts[:-1])
        spec = PathFinder.find_spec(name, [folder]) if os.path.isdir(folder) else None
        if spec is None or not isinstance(spec.loader, SourceFileLoader):
            return None
        try:
            code = spec.loader.get_code(name)
        except (SyntaxError, ValueError, OSError):
            return None
        return spec.submodule_search_locations is not None, marshal.dumps(code)
