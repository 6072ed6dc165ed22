"""Finds which of a bot's files holds its callbacks."""

import ast
import posixpath
from collections.abc import Iterator, Mapping, Sequence

from referee.errors import FoulError
from referee.game import Callback

PREFERRED = "bot.py"
_LONGEST_CHAIN = 3


def is_python(path: str) -> bool:
    return path.lower().endswith((".py", ".pyw"))


def find_entry(files: Mapping[str, bytes], callbacks: Sequence[Callback], root: str) -> str:
    """Raises FoulError, or the SyntaxError of a file that might have been the entry."""
    modules = sorted(filter(is_python, files), key=lambda path: (path.count("/"), path))
    if len(files) == 1 or len(modules) == 1:
        return (modules or list(files))[0]
    required = {callback.name for callback in callbacks if callback.required}
    bound: dict[str, set[str]] = {}
    errors: dict[str, Exception] = {}
    for path in modules:
        text = files[path].decode()
        # A large file of data is slow to parse, and cannot be the entry.
        if "import" in text or any(name in text for name in required):
            try:
                bound[path] = set(_bound_names(ast.parse(text, f"{root}/{path}")))
            except (SyntaxError, ValueError) as error:
                errors[path] = error
    qualified = [path for path in bound if required <= bound[path]]
    _follow_stars(bound)
    by_star = [path for path in bound if required <= bound[path] and path not in qualified]
    qualified += filter(_may_pass_on, by_star) if qualified else by_star
    for path in sorted(errors, key=lambda path: not _is_preferred(path)):
        if not qualified or (_is_preferred(path) and not any(map(_is_preferred, qualified))):
            raise errors[path]
    return _choose(sorted(qualified, key=modules.index), modules, sorted(required))


def _follow_stars(bound: dict[str, set[str]]) -> None:
    """Add the names that `from one_of_its_own import *` brings, through a chain of a few."""
    for _ in range(_LONGEST_CHAIN):
        for path, names in bound.items():
            stem = path.rpartition(".")[0].removesuffix("/__init__")
            star = f"*{posixpath.basename(stem)}"
            for importing in bound.values():
                if star in importing:
                    importing |= names


def _choose(qualified: list[str], modules: list[str], required: list[str]) -> str:
    wanted = " and ".join(required)
    preferred = list(filter(_is_preferred, qualified or modules))
    shallowest = [path for path in preferred if path.count("/") == preferred[0].count("/")]
    choices = shallowest or [path for path in qualified if not _is_test(path)] or qualified
    if not choices:
        raise FoulError("crash", f"no file defines {wanted}; looked in {', '.join(modules[:20])}")
    # A package that re-exports its own module's callbacks is one bot, not two.
    for path in filter(_is_package, choices):
        if all(other.startswith(path.removesuffix("__init__.py")) for other in choices):
            return path
    if len(choices) > 1:
        raise FoulError(
            "crash",
            f"{' and '.join(choices[:20])} each define {wanted}; "
            f"name the one to play {PREFERRED}, or leave the others out",
        )
    return choices[0]


def _is_preferred(path: str) -> bool:
    return posixpath.basename(path).lower() == PREFERRED


def _is_package(path: str) -> bool:
    return posixpath.basename(path) == "__init__.py"


def _may_pass_on(path: str) -> bool:
    return _is_preferred(path) or _is_package(path)


def _is_test(path: str) -> bool:
    return posixpath.basename(path).startswith("test_") or path.endswith("_test.py")


def _bound_names(node: ast.AST) -> Iterator[str]:
    """The names that a module binds at its top level, and `*name` for a star import."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield child.name
        elif isinstance(child, ast.ImportFrom) and child.names[0].name == "*":
            yield f"*{(child.module or '').rpartition('.')[2]}"
        elif isinstance(child, ast.alias):
            yield child.asname or child.name
        elif isinstance(child, ast.Name) and isinstance(child.ctx, ast.Store):
            yield child.id
        elif not isinstance(child, ast.expr) or isinstance(child, ast.Tuple):
            yield from _bound_names(child)
