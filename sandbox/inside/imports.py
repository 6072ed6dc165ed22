"""Imports in a child: library code comes from the host, and a program gets what is offered."""

import builtins
import importlib
import marshal
import sys
from collections.abc import Callable, Collection, Sequence
from functools import partial
from importlib.machinery import BuiltinImporter, FrozenImporter, ModuleSpec
from importlib.util import resolve_name
from types import ModuleType
from typing import Any

from sandbox.inside import channel
from sandbox.inside.placeholders import Placeholder, is_inside_try
from sandbox.offered import OFFERED
from sandbox.protocol import IMPORT


class NotOfferedError(ModuleNotFoundError):
    """Honest code may catch this to do without the module; uncaught, it is a foul."""

    foul_kind = "forbidden"


class HostImporter:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        channel.send(IMPORT, name)
        if (found := channel.receive()) is None:
            return None
        is_package, code = found
        return ModuleSpec(name, self, loader_state=code, is_package=is_package)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__ is not None
        code = marshal.loads(module.__spec__.loader_state)
        module.__spec__.loader_state, module.__file__ = None, code.co_filename
        exec(code, vars(module))


def import_through_host() -> None:
    sys.meta_path[:] = [BuiltinImporter, FrozenImporter, HostImporter()]
    sys.path.clear()


def _not_offered(act: str, name: str) -> NotOfferedError:
    return NotOfferedError(
        f"{act} {name}, which is neither one of the bot's own files nor offered to bots; "
        "`cardhall doctor --modules` and docs/reference/what-a-bot-may-use.md list those that are",
        name=name,
    )


def check_imports(
    root: str,
    packages: Collection[str],
    is_own: Callable[[str], bool],
    source_text: Callable[[str], str],
    private_import: Callable[[str, Sequence[str]], str | None],
) -> None:
    """Refuse the imports, made from files under `root`, of all that is not offered."""
    real_import, real_import_module = builtins.__import__, importlib.import_module
    offered = OFFERED.union(packages)

    def is_refused(name: str, fromlist: Sequence[str] = ()) -> bool:
        top = name.partition(".")[0]
        if not sys._getframe(2).f_code.co_filename.startswith((root, "<string>")):
            return False
        if private := private_import(name, fromlist):
            raise NotOfferedError(
                f"imported {private}, which is not one of the public names in the manual", name=name
            )
        return not (top in offered or name in offered or not top or is_own(top))

    def guarded_import(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        # The interpreter passes a list when a C function, and not the program, is importing.
        if level == 0 and fromlist != []:
            is_part = fromlist and all(f"{name}.{part}" in offered for part in fromlist)
            if not is_part and is_refused(name, fromlist or ()):
                top = name.partition(".")[0]
                if top not in sys.stdlib_module_names or is_inside_try(root, source_text):
                    raise _not_offered("imported", name)
                return Placeholder(name if fromlist else top, partial(_not_offered, "used"))
        return real_import(name, globals, locals, fromlist, level)

    def guarded_import_module(name: str, package: str | None = None) -> ModuleType:
        if is_refused(resolve_name(name, package) if package else name):
            raise _not_offered("imported", name)
        return real_import_module(name, package)

    builtins.__import__ = guarded_import
    importlib.import_module = guarded_import_module
