"""A hash of all the code that a house bot's play depends on, and of as little else as possible.

It covers the bot's own file and, name by name, the definitions in `referee` that it uses. It leaves
out comments, docstrings, annotations, layout, and the module in which a definition lives. Only
house bots are read here, never an upload.
"""

import ast
import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import referee
from referee.games import NAMES, source_of

ROOT = Path(referee.__file__).parent.parent
_GAME = re.compile(r"referee\.games\.([a-z]\w*)")
_EVERYTHING = "*"
_UNNAMED = ""
"""Stands for the statements that bind no name, such as a loop that fills a table."""
_ANNOTATIONS = ("annotation", "returns")
_IGNORED_FIELDS = {*_ANNOTATIONS, "type_comment", "kind", "is_lazy"}


@cache
def fingerprint(source: bytes, root: Path = ROOT) -> str:
    """`source` is the bot's own file, and `root` the folder that holds `referee`."""
    code: dict[tuple[_Module, str], str] = {}

    def follow(wanted: list[tuple[_Module, str]]) -> None:
        while wanted:
            if (key := wanted.pop()) not in code:
                code[key], uses = key[0].definition(key[1])
                wanted += uses

    follow([(_Module(root, source), _EVERYTHING)])
    # A bot that searches runs its game's rules, which it finds through its view and not by name.
    if any(name == "game_of" for _, name in code):
        games = {found[0] for module, _ in code if (found := _GAME.match(module.name))}
        rules = (_load(root, f"{game}.{file}") for game in games for file in ("rules", "_rules"))
        follow([(module, _EVERYTHING) for module in rules if module])
    return hashlib.sha256("\n".join(sorted(set(code.values()))).encode()).hexdigest()


def file_fingerprint(source: bytes) -> str:
    """Of one file alone, with nothing that it imports."""
    return hashlib.sha256(_describe(ast.parse(source), []).encode()).hexdigest()


class _Module:
    def __init__(self, root: Path, source: bytes, name: str = "", package: str = "") -> None:
        self._root, self.name, self._package = root, name, package
        self._tree = ast.parse(source)
        self._statements: dict[str, list[ast.stmt]] = defaultdict(list)
        self._imported: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self.definition = cache(self._definition)
        for node in self._tree.body:
            if isinstance(node, ast.Import | ast.ImportFrom):
                for bound, origin in self._imports(node):
                    self._imported[bound].append(origin)
            elif not _is_inert(node):
                for bound in _bound_by(node) or [_UNNAMED]:
                    self._statements[bound].append(node)

    def _definition(self, name: str) -> tuple[str, list[tuple["_Module", str]]]:
        """The code that defines `name`, and the module and name of everything that it uses."""
        defined = self._statements.keys() | self._imported.keys()
        nodes: list[ast.AST] = []
        code = _describe(self._statements.get(name, []), nodes)
        used = {_UNNAMED} | {node.id for node in nodes if isinstance(node, ast.Name)} & defined
        origins = list(self._imported.get(name, []))
        for node in nodes:
            if isinstance(node, ast.Import | ast.ImportFrom):
                origins += [origin for _, origin in self._imports(node)]
        if name == _EVERYTHING:
            used |= defined - _names_in_annotations(self._tree)
        elif name and name not in defined:  # It may be a submodule.
            origins.append((f"{self.name}.{name}", _EVERYTHING))
        uses = [(self, each) for each in used]
        for module, imported in origins:
            if module.partition(".")[0] != referee.__name__:
                code += f" {module}.{imported}"
            elif found := _load(self._root, module):
                uses.append((found, imported))
        return code, uses

    def _imports(self, node: ast.Import | ast.ImportFrom) -> Iterator[tuple[str, tuple[str, str]]]:
        for alias in node.names:
            if isinstance(node, ast.Import):
                yield alias.asname or alias.name.partition(".")[0], (alias.name, _EVERYTHING)
                continue
            parent = [self._package.rsplit(".", node.level - 1)[0]] if node.level else []
            module = ".".join(filter(None, [*parent, node.module]))
            bound = _UNNAMED if alias.name == _EVERYTHING else alias.asname or alias.name
            yield bound, (module, alias.name)


@cache
def _load(root: Path, name: str) -> _Module | None:
    path = root.joinpath(*name.split("."))
    game = _GAME.match(name)
    if game and game[1] not in NAMES and (source := source_of(game[1])) and source.folder:
        path = Path(source.folder, *name.split(".")[3:])
    for file, package in [
        (path / "__init__.py", name),
        (path.with_suffix(".py"), name.rpartition(".")[0]),
    ]:
        if file.is_file():
            return _Module(root, file.read_bytes(), name, package)
    return _Module(root, b"", name) if path.is_dir() else None


def _names_in_annotations(tree: ast.AST) -> set[str]:
    hints = (getattr(node, field, None) for node in ast.walk(tree) for field in _ANNOTATIONS)
    return {n.id for hint in hints if hint for n in ast.walk(hint) if isinstance(n, ast.Name)}


def _bound_by(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return [node.name]
    if isinstance(node, ast.Assign | ast.AnnAssign):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        return [n.id for target in targets for n in ast.walk(target) if isinstance(n, ast.Name)]
    return []


def _is_inert(node: object) -> bool:
    """Whether it is a docstring, or a block for type checkers."""
    match node:
        case ast.Expr(ast.Constant()) | ast.If(ast.Name("TYPE_CHECKING"), _, []):
            return True
    return False


def _describe(node: object, visited: list[ast.AST]) -> str:
    """As `ast.dump`, but alike on every Python. Adds each node that counts to `visited`."""
    if isinstance(node, list):
        return ",".join([_describe(each, visited) for each in node if not _is_inert(each)])
    if not isinstance(node, ast.AST):
        return ascii(node)
    visited.append(node)
    fields = [
        f"{name}={_describe(value, visited)}"
        for name in node._fields
        if name not in _IGNORED_FIELDS and (value := getattr(node, name)) not in (None, [])
    ]
    return f"{type(node).__name__}({';'.join(fields)})"
