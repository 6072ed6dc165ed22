"""Finds which of a bot's files holds its callbacks."""

import ast
import posixpath
from collections.abc import Iterator, Sequence

from referee.bots.notebooks import is_notebook
from referee.bots.program import Program
from referee.errors import FoulError
from referee.game import Callback

ACT = "act"
"""The one callback of a bot that defines none of its game's required ones."""
PREFERRED = "bot.py"
_LONGEST_CHAIN = 3


def is_python(path: str) -> bool:
    return path.lower().endswith((".py", ".pyw"))


def find_entry(program: Program, callbacks: Sequence[Callback], root: str) -> str:
    """Raises FoulError, or the SyntaxError of a file that might have been the entry."""
    paths = sorted(program.files, key=lambda path: (path.count("/"), path))
    modules, notebooks = list(filter(is_python, paths)), list(filter(is_notebook, paths))
    if len(paths) == 1 or len(modules + notebooks) == 1:
        return (modules + notebooks + paths)[0]
    required = {callback.name for callback in callbacks if callback.required}
    preferred = list(filter(_is_preferred, modules))
    searches = [(modules, required), (preferred or modules, {ACT})]
    if not preferred:  # Beside a module that is the bot, a notebook is only its author's notes.
        searches += [(notebooks, required), (notebooks, {ACT})]
    errors: dict[str, Exception] = {}
    for candidates, wanted in searches:
        if found := _having(wanted, program, candidates, root, errors):
            if (broken := next(filter(_is_preferred, errors), None)) and not any(
                map(_is_preferred, found)
            ):
                raise errors[broken]
            return _choose(found, sorted(wanted))
    if len(modules) == 1:  # It may still define them in a way that only running it shows.
        return modules[0]
    if errors:
        raise errors[min(errors, key=lambda path: not _is_preferred(path))]
    if preferred:
        return _choose(preferred, sorted(required))
    looked_in = ", ".join((modules + notebooks)[:20])
    raise FoulError(
        "crash", f"no file defines {' and '.join(sorted(required))}; looked in {looked_in}"
    )


def _having(
    wanted: set[str], program: Program, paths: list[str], root: str, errors: dict[str, Exception]
) -> list[str]:
    """The files that could be the entry. Adds those that do not parse to `errors`."""
    bound: dict[str, set[str]] = {}
    defining = []
    for path in dict.fromkeys([*paths, *filter(is_python, program.files)]):
        try:
            text = program.text(path)
            # A large file of data is slow to parse, and cannot be the entry.
            if "import" in text or any(name in text for name in wanted):
                names = list(_bound_names(ast.parse(text, f"{root}/{path}")))
                bound[path] = {name for name, _ in names}
                if any(name in wanted and not imported for name, imported in names):
                    defining.append(path)
        except (SyntaxError, ValueError) as error:
            errors[path] = error
    by_name = [path for path in paths if wanted <= bound.get(path, set())]
    _follow_stars(bound)
    complete = [path for path in paths if wanted <= bound.get(path, set())]
    # A script that only imports the callbacks, to train or test them, is not the bot.
    best = (
        [path for path in by_name if path in defining and not _is_test(path)] or by_name or complete
    )
    return [path for path in complete if path in best or _may_re_export(path)]


def _follow_stars(bound: dict[str, set[str]]) -> None:
    """Add the names that `from one_of_its_own import *` brings, through a chain of a few."""
    for _ in range(_LONGEST_CHAIN):
        for path, names in bound.items():
            stem = path.rpartition(".")[0].removesuffix("/__init__")
            star = f"*{posixpath.basename(stem)}"
            for importing in bound.values():
                if star in importing:
                    importing |= names


def _choose(qualified: list[str], required: list[str]) -> str:
    wanted = " and ".join(required)
    preferred = list(filter(_is_preferred, qualified))
    shallowest = [path for path in preferred if path.count("/") == preferred[0].count("/")]
    choices = shallowest or [path for path in qualified if not _is_test(path)] or qualified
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


def _may_re_export(path: str) -> bool:
    return _is_preferred(path) or _is_package(path)


def _is_test(path: str) -> bool:
    return posixpath.basename(path).startswith("test_") or path.endswith("_test.py")


def _bound_names(node: ast.AST) -> Iterator[tuple[str, bool]]:
    """The names bound at a module's top level, and whether by import. A star import is `*name`."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield child.name, False
        elif isinstance(child, ast.ImportFrom) and child.names[0].name == "*":
            yield f"*{(child.module or '').rpartition('.')[2]}", True
        elif isinstance(child, ast.alias):
            yield child.asname or child.name, True
        elif isinstance(child, ast.Name) and isinstance(child.ctx, ast.Store):
            yield child.id, False
        elif not isinstance(child, ast.expr) or isinstance(child, ast.Tuple):
            yield from _bound_names(child)
