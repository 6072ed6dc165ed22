"""Imports a bot's own modules from memory, as Python would from its folder."""

import importlib
import posixpath
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from types import CodeType, ModuleType, SimpleNamespace
from typing import Any

from referee.bots.entry import is_python
from referee.bots.program import Program


class Importer:
    """A finder and loader for `sys.meta_path`, over files that appear to lie under `root`."""

    def __init__(self, program: Program, root: str) -> None:
        self.program, self.root = program, root
        self._files = {f"{root}/{path}": data for path, data in program.files.items()}
        self._modules = {p.rpartition(".")[0]: p for p in self._files if is_python(p)}
        self._entry = ""
        self.search_path: list[str] = []
        self.loaded: set[str] = set()
        """The names of the bot's modules in `sys.modules`."""

    def choose_entry(self, entry: str) -> None:
        self._entry = f"{self.root}/{entry}"
        folder = top = posixpath.dirname(self._entry)
        while f"{top}/__init__" in self._modules and top != self.root:
            top = posixpath.dirname(top)
        self._package = folder[len(top) + 1 :].replace("/", ".")
        # The folders above come last, for a project that keeps its bot in a subfolder.
        self.search_path = [folder]
        while folder != self.root:
            folder = posixpath.dirname(folder)
            self.search_path.append(folder)

    def shadowed_names(self) -> list[str]:
        """Modules already imported that the bot's own files hide, as they would on a disk."""
        folder = f"{self.search_path[0]}/"
        own = {
            stem.removeprefix(folder).removesuffix("/__init__")
            for stem, path in self._modules.items()
            if stem.startswith(folder) and path != self._entry
        }
        own -= {"referee", "__main__", "os", *sys.builtin_module_names}
        return [name for name in sys.modules if name.partition(".")[0] in own] if own else []

    def import_entry(self) -> ModuleType:
        stem = posixpath.basename(self._entry).rpartition(".")[0]
        if self._package.replace(".", "_").isidentifier() and not _is_taken(self._package):
            name = self._package if stem == "__init__" else f"{self._package}.{stem}"
            if stem.isidentifier():
                return importlib.import_module(name)
        # Any file name will do, even "my bot (2).py" or "random.py".
        name = stem if stem.isidentifier() and not _is_taken(stem) else "_bot"
        spec = self._spec(name, self._entry)
        if f"{self.search_path[0]}/__init__" in self._modules:
            spec.submodule_search_locations = self.search_path[:1]
        module = sys.modules[name] = module_from_spec(spec)
        self.exec_module(module)
        return module

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        tail = name.rpartition(".")[2]
        namespace = []
        for place in [*self.search_path, *sys.path] if path is None else path:
            folder = posixpath.join(self.search_path[0], str(place).replace("\\", "/"))
            stem = posixpath.normpath(f"{folder}/{tail}")
            if found := self._modules.get(f"{stem}/__init__"):
                return self._spec(name, found, [stem])
            found = self._modules.get(stem)
            if found and not (found == self._entry and _is_taken(name)):
                return self._spec(name, found)
            if any(module.startswith(f"{stem}/") for module in self._modules):
                namespace.append(stem)
        if namespace and not _is_taken(name):
            return self._spec(name, None, namespace)
        return None

    def _spec(self, name: str, file: str | None, folders: list[str] | None = None) -> ModuleSpec:
        spec = ModuleSpec(name, self, origin=file)  # type: ignore[arg-type]
        spec.has_location = file is not None
        spec.submodule_search_locations = folders
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        self.loaded.add(module.__name__)
        if file := getattr(module, "__file__", None):
            if file == self._entry:
                # Pickles made by `python bot.py` look for their classes there.
                sys.modules["__main__"] = module
                self.loaded.add("__main__")
            exec(_compile_repeatably(self.text(file), file), vars(module))

    def get_data(self, path: str) -> bytes:
        """For `pkgutil.get_data`."""
        if path not in self._files:
            raise FileNotFoundError(path)
        return self._files[path]

    def get_resource_reader(self, name: str) -> object:
        """For `importlib.resources`."""
        from importlib.resources.readers import FileReader

        module = sys.modules[name]
        file = getattr(module, "__file__", None) or f"{module.__path__[0]}/__init__.py"
        return FileReader(SimpleNamespace(path=file))  # type: ignore[arg-type]

    def text(self, file: str) -> str:
        return self.program.text(file.removeprefix(f"{self.root}/"))

    def owns(self, file: str) -> bool:
        return file in self._files


def _is_taken(name: str) -> bool:
    top = name.partition(".")[0]
    return top in sys.stdlib_module_names or top in ("referee", "numpy", "__main__")


def _compile_repeatably(text: str, file: str) -> CodeType:
    """As `compile`, except that a set written out in the source keeps one order in any process.

    Python builds such a set again if the process already holds one of its strings, and that
    changes the order of items whose hashes collide.
    """
    code: CodeType = _with_sorted_sets(compile(text, file, "exec", dont_inherit=True))
    return code


def _with_sorted_sets(constant: Any) -> Any:
    if isinstance(constant, CodeType):
        return constant.replace(co_consts=tuple(map(_with_sorted_sets, constant.co_consts)))
    if isinstance(constant, frozenset):
        return frozenset(sorted(constant, key=hash))
    return constant
