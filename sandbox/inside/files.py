"""A program's own files, read-only and served from memory."""

import errno
import io
import os
import posixpath
import stat
from collections.abc import Callable, Iterator, Mapping
from typing import IO, Any, NoReturn, Self

from sandbox.inside.streams import standard_stream


class NoSuchFileError(FileNotFoundError):
    """Honest code may catch this to do without the file; uncaught, it is a foul."""

    foul_kind = "forbidden"

    def __str__(self) -> str:
        return f"looked for the file {self.filename}, which is not one of the bot's own"


class _Content(io.BytesIO):
    name = ""
    mode = "rb"


class MemoryFiles:
    """Stands in for `open` and for the functions of `os` that look at files."""

    def __init__(
        self, files: Mapping[str, bytes], root: str, forbid: Callable[[str], NoReturn]
    ) -> None:
        self._root = self._folder = root
        self._forbid = forbid
        self._files = {f"{root}/{path}": data for path, data in files.items()}
        self._aliases: dict[str, str] = {}
        self._folders: dict[str, set[str]] = {}
        for path in self._files:
            while path != "/":
                path, name = posixpath.split(path)
                self._folders.setdefault(path, set()).add(name)

    def add_aliases(self, aliases: Mapping[str, str]) -> None:
        """Second paths to some files, and so to their folders. No listing shows them."""
        for pair in aliases.items():
            alias, path = (f"{self._root}/{each}" for each in pair)
            while alias not in self._folders:
                self._aliases[alias] = path
                alias, path = posixpath.dirname(alias), posixpath.dirname(path)

    def resolve(self, path: Any) -> str:
        # An author on Windows writes backslashes, and may get the letter case wrong.
        name = os.fsdecode(path).replace("\\", "/")
        full = posixpath.normpath(posixpath.join(self._folder, name))
        if full in self._files or full in self._folders:
            return full
        if full in self._aliases:
            return self._aliases[full]
        return next((own for own in self._files if own.lower() == full.lower()), full)

    def _missing(self, path: Any) -> NoSuchFileError:
        return NoSuchFileError(errno.ENOENT, "No such file or directory", os.fsdecode(path))

    def _within_root(self, path: Any, act: str) -> str:
        full = "" if isinstance(path, int) else self.resolve(path)
        if not f"{full}/".startswith(f"{self._root}/"):
            self._forbid(f"{act} {path}; a bot may only read its own files")
        return full

    def refuse_real_open(self, path: Any) -> NoReturn:
        """The interpreter itself opens a source file to quote a syntax error."""
        self._within_root(path, "opened the file")
        raise self._missing(path)

    def open(
        self,
        file: Any,
        mode: str = "r",
        buffering: int = -1,
        encoding: str | None = None,
        errors: str | None = None,
        newline: str | None = None,
        closefd: bool = True,
        opener: object = None,
    ) -> IO[Any]:
        stream: IO[Any] | None = standard_stream(file, mode)
        if stream is not None:
            return stream
        if set(mode) & set("wax+"):
            self._forbid(f"opened the file {file} for writing; a bot may only read its own files")
        full = self._within_root(file, "opened the file")
        if full not in self._files:
            raise self._missing(file)
        content = _Content(self._files[full])
        content.name = os.fsdecode(file)
        if "b" in mode:
            return content
        encoding = "utf-8" if encoding in (None, "locale") else encoding
        return io.TextIOWrapper(content, encoding, errors, newline)

    def stat(self, path: Any, **ignored: object) -> os.stat_result:
        full = self.resolve(path)
        if full in self._files:
            mode, size = stat.S_IFREG | 0o444, len(self._files[full])
        elif full in self._folders:
            mode, size = stat.S_IFDIR | 0o555, 0
        else:
            raise self._missing(path)
        return os.stat_result((mode, hash(full), 0, 1, 0, 0, size, 0, 0, 0))

    lstat = stat

    def access(self, path: Any, mode: int, **ignored: object) -> bool:
        return not mode & os.W_OK and posixpath.exists(path)

    def listdir(self, path: Any = ".") -> list[str]:
        full = self._within_root(path, "listed the folder")
        if full not in self._folders:
            raise self._missing(path)
        return sorted(self._folders[full])

    def scandir(self, path: Any = ".") -> "_Listing":
        return _Listing([_Entry(posixpath.join(path, name)) for name in self.listdir(path)])

    def getcwd(self) -> str:
        return self._folder

    def chdir(self, path: Any) -> None:
        self.listdir(path)
        self._folder = self.resolve(path)


class _Entry:
    def __init__(self, path: str) -> None:
        self.path, self.name = path, posixpath.basename(path)

    def __fspath__(self) -> str:
        return self.path

    def stat(self, **ignored: object) -> os.stat_result:
        return os.stat(self.path)

    def is_dir(self, **ignored: object) -> bool:
        return posixpath.isdir(self.path)

    def is_file(self, **ignored: object) -> bool:
        return not self.is_dir()

    def is_symlink(self) -> bool:
        return False

    is_junction = is_symlink


class _Listing:
    def __init__(self, entries: list[_Entry]) -> None:
        self._entries = iter(entries)

    def __iter__(self) -> Iterator[_Entry]:
        return self._entries

    def __next__(self) -> _Entry:
        return next(self._entries)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._entries = iter(())
