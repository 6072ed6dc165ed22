"""Hands a child the code of library modules, which it cannot read from disk itself."""

import marshal
import os
import sys
import sysconfig
from collections.abc import Iterable
from importlib.machinery import SourceFileLoader
from importlib.util import find_spec

from sandbox.errors import SandboxError

_NEVER_NEEDED = frozenset({"test", "tests", "idlelib", "lib2to3", "turtledemo"})
"""Large, and of use only to a program that wants to keep the host busy."""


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
        # Only what exists is kept, so no program can make the host compile a module twice.
        self._found: dict[str, tuple[bool, bytes] | None] = {}

    def find(self, name: str) -> tuple[bool, bytes] | None:
        """Whether the module is a package, and its marshalled code. `name` is hostile."""
        if name in self._found:
            return self._found[name]
        parts = name.split(".")
        if parts[0] not in self._folders or not all(map(str.isidentifier, parts)):
            return None
        if not _NEVER_NEEDED.isdisjoint(parts):
            return None
        stem = os.path.join(self._folders[parts[0]], *parts)
        for is_package, path in ((True, f"{stem}/__init__.py"), (False, f"{stem}.py")):
            if os.path.isfile(path):
                try:
                    self._found[name] = is_package, _code_in(path, name)
                except (SyntaxError, ValueError):
                    self._found[name] = None
                return self._found[name]
        return None


def _code_in(path: str, name: str) -> bytes:
    try:
        return marshal.dumps(SourceFileLoader(name, path).get_code(name))
    except OSError as error:
        raise SandboxError(f"the library file {path} cannot be read: {error.strerror}") from None
