"""A bot's files, unpacked but not yet parsed."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from referee.bots.notebooks import is_notebook, notebook_source, place_in_notebook
from referee.errors import InputError
from referee.folders import game_file, house_bots
from referee.game import Game


@dataclass(frozen=True)
class Program:
    files: Mapping[str, bytes]
    """Contents by relative path, with forward slashes. Source files are in UTF-8."""
    language: str = "python"
    """The name of its runtime."""
    folder: Path | None = None
    """Where those paths start on this machine, if anywhere, so that a debugger finds them."""
    params: Mapping[str, str] = field(default_factory=dict)
    """For `referee.param`, as they were typed."""
    public_only: bool = False
    """Whether it may import only the public names of `referee`, as an upload may."""

    @cached_property
    def mentions_numpy(self) -> bool:
        """Itself, or by way of `referee.learning`. Only the sandbox may parse, so this does not."""
        return any(
            b"numpy" in data or (b"learning" in data and b"referee" in data)
            for data in self.files.values()
        )

    def aliases(self, entry: str) -> dict[str, str]:
        """Further paths for the files above the entry's folder, as if they lay in it.

        A project that keeps its code in src/ is run from the folder above, and finds its data so.

        >>> Program({"src/bot.py": b"", "data/w": b""}).aliases("src/bot.py")
        {'src/data/w': 'data/w'}
        """
        folder = below = entry[: entry.rfind("/") + 1]
        aliases: dict[str, str] = {}
        taken = {path.partition("/")[0] for path in self._paths_in(folder)}
        while below:
            above = below[: below.rfind("/", 0, -1) + 1]
            paths = [path for path in self._paths_in(above) if not (above + path).startswith(below)]
            aliases |= {folder + p: above + p for p in paths if p.partition("/")[0] not in taken}
            taken |= {path.partition("/")[0] for path in paths}
            below = above
        return aliases

    def _paths_in(self, folder: str) -> list[str]:
        return [path.removeprefix(folder) for path in self.files if path.startswith(folder)]

    def text(self, path: str) -> str:
        """A file as Python would read it. For a notebook, that is its code."""
        if is_notebook(path):
            return notebook_source(path, self.files[path])
        return self.files[path].decode(errors="replace").replace("\r\n", "\n")

    def place(self, path: str, line: int | None) -> str:
        """A line of `text`, as its author would look for it."""
        if line and is_notebook(path) and path in self.files:
            with suppress(InputError):
                return f"{path}, {place_in_notebook(path, self.files[path], line)}"
        return f"{path}, line {line}" if line else path


def house_program(game: Game, name: str) -> Program:
    """A house bot is a source file like any upload, and runs in the sandbox like one."""
    if name not in (names := house_bots(game)):
        known = ", ".join(f"house:{house}" for house in names)
        raise InputError(f"there is no house:{name[:40]}; the house bots are {known}")
    path = game_file(game, f"house/{name}.py")
    return Program({path.name: path.read_bytes()}, folder=path.parent)
