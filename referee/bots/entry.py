"""Finds which of a bot's files holds its callbacks."""

import ast
import posixpath
from collections.abc import Iterator, Mapping, Sequence

from referee.bots.source import decode_source
from referee.errors import FoulError
from referee.game import Callback

PREFERRED = "bot.py"


def is_python(path: str) -> bool:
    return path.lower().endswith((".py", ".pyw"))


def find_entry(files: Mapping[str, bytes], callbacks: Sequence[Callback], root: str) -> str:
    """Raises FoulError, or the SyntaxError of a file that might have been the one."""
    modules = sorted(filter(is_python, files), key=lambda path: (path.count("/"), path))
    if len(files) == 1 or len(modules) == 1:
        return (modules or list(files))[0]
    required = {callback.name for callback in callbacks if callback.required}
    qualified: list[str] = []
    errors: list[SyntaxError] = []
    for path in modules:
        try:
            tree = ast.parse(decode_source(files[path]), f"{root}/{path}")
        except SyntaxError as error:
            if _is_preferred(path) and not qualified:
                raise
            errors.append(error)
            continue
        names = set(_bound_names(tree))
        if required <= names or ("*" in names and _may_pass_on(path)):
            qualified.append(path)
    if not qualified and errors:
        raise errors[0]
    return _choose(qualified, modules, sorted(required))


def _choose(qualified: list[str], modules: list[str], required: list[str]) -> str:
    wanted = " and ".join(required)
    preferred = list(filter(_is_preferred, qualified or modules))
    shallowest = [path for path in preferred if path.count("/") == preferred[0].count("/")]
    choices = shallowest or [path for path in qualified if not _is_test(path)] or qualified
    if not choices:
        raise FoulError("crash", f"no file defines {wanted}; looked in {', '.join(modules[:20])}")
    # A package that passes on its own module's callbacks is one bot, not two.
    for path in choices:
        folder, name = posixpath.split(path)
        if name == "__init__.py" and len(choices) == 2 and choices[0].startswith(folder):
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


def _may_pass_on(path: str) -> bool:
    return _is_preferred(path) or path.endswith("__init__.py")


def _is_test(path: str) -> bool:
    return posixpath.basename(path).startswith("test_") or path.endswith("_test.py")


def _bound_names(node: ast.AST) -> Iterator[str]:
    """The names that a module binds at its top level."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield child.name
        elif isinstance(child, ast.alias):
            yield child.asname or child.name
        elif isinstance(child, ast.Name) and isinstance(child.ctx, ast.Store):
            yield child.id
        elif not isinstance(child, ast.expr) or isinstance(child, ast.Tuple):
            yield from _bound_names(child)
