"""A module's own data files, read-only and served from memory."""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass

from referee.errors import FoulError

ROOT_DESCRIPTOR = 3
_MOST_OPEN = 256

# WASI's own numbers.
EBADF, EINVAL, EISDIR, EMFILE, ENOENT = 8, 28, 31, 33, 44


class WasiError(Exception):
    """The module gets this error number, and may carry on."""


@dataclass(slots=True)
class OpenFile:
    path: str
    content: bytes | None
    """None for a folder."""
    position: int = 0


class Files:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = files
        self._folders: dict[str, set[str]] = {"": set()}
        for path in files:
            while path:
                path, name = posixpath.split(path)
                self._folders.setdefault(path, set()).add(name)
        self._open = {ROOT_DESCRIPTOR: OpenFile("", None)}

    def get(self, descriptor: int) -> OpenFile:
        if descriptor not in self._open:
            raise WasiError(EBADF)
        return self._open[descriptor]

    def find(self, folder: int, name: str) -> OpenFile:
        path = posixpath.normpath(posixpath.join(self.get(folder).path, name.lstrip("/")))
        if path.partition("/")[0] == "..":
            raise FoulError("forbidden", f"looked for {name}; a bot may only read its own files")
        path = "" if path == "." else path
        if path not in self._files and path not in self._folders:
            raise WasiError(ENOENT)
        return OpenFile(path, self._files.get(path))

    def open(self, folder: int, name: str) -> int:
        file = self.find(folder, name)
        for descriptor in range(ROOT_DESCRIPTOR + 1, _MOST_OPEN):
            if self._open.setdefault(descriptor, file) is file:
                return descriptor
        raise WasiError(EMFILE)

    def close(self, descriptor: int) -> None:
        self.get(descriptor)
        del self._open[descriptor]

    def read(self, descriptor: int, size: int, offset: int | None = None) -> bytes:
        file = self.get(descriptor)
        if file.content is None:
            raise WasiError(EISDIR)
        if offset is not None:
            return file.content[offset : offset + size]
        data = file.content[file.position : file.position + size]
        file.position += len(data)
        return data

    def seek(self, descriptor: int, offset: int, whence: int) -> int:
        file = self.get(descriptor)
        starts = (0, file.position, len(file.content or b""))
        if whence >= len(starts) or not 0 <= starts[whence] + offset < 2**63:
            raise WasiError(EINVAL)
        file.position = starts[whence] + offset
        return file.position

    def listing(self, descriptor: int) -> list[OpenFile]:
        names = sorted(self._folders.get(self.get(descriptor).path, ()))
        return [self.find(descriptor, name) for name in names]
