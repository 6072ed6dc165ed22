"""Lists what a zip, a tar file or a folder holds, in one form. Nothing is read until asked for."""

import io
import os
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from referee.bots.limits import size_in_words
from referee.errors import InputError

_GZIP = b"\x1f\x8b"
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, OverflowError)


class Member(NamedTuple):
    path: str
    """As the archive spells it."""
    size: int
    read: Callable[[], bytes]
    problem: str = ""
    """Why it cannot be part of a bot, such as "is a link"."""


_LINK = "is a link; a bot holds only plain files"


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def is_tar(data: bytes) -> bool:
    """Or at least gzipped, which `tar_members` looks into."""
    return data.startswith(_GZIP) or data[257:263] in (b"ustar\0", b"ustar ")


@contextmanager
def refusing_damage(name: str, kind: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (*_DAMAGE, ValueError, RuntimeError) as error:
        raise InputError(f"{name} is a damaged {kind} file ({str(error)[:200]})") from None


def zip_members(data: bytes) -> Iterator[Member]:
    archive = zipfile.ZipFile(io.BytesIO(data))

    def read(member: zipfile.ZipInfo) -> bytes:
        # Reading no more than the stated size bounds a member that lies about it.
        return archive.open(member).read(member.file_size + 1)

    for member in archive.infolist():
        problem = ""
        if stat.S_ISLNK(member.external_attr >> 16):
            problem = _LINK
        elif member.flag_bits & 1:
            problem = "is encrypted; zip it again without a password"
        elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # Python unpacks the other methods with no bound on memory.
            problem = "uses an unusual compression; zip it again with Deflate"
        path = member.filename
        if not member.flag_bits & 0x800:
            with suppress(UnicodeError):  # macOS and Linux write UTF-8 without setting this flag.
                path = path.encode("cp437").decode()
        yield Member(path, member.file_size, partial(read, member), problem)


def tar_members(name: str, data: bytes, most_bytes: int) -> Iterator[Member]:
    """A tar file has no index, so all of it is unpacked, up to `most_bytes`."""
    if data.startswith(_GZIP):
        unzipper = zlib.decompressobj(wbits=31)
        data = unzipper.decompress(data, most_bytes + 1)
        if len(data) > most_bytes:
            raise InputError(f"{name} unpacks to more than {size_in_words(most_bytes)}")
        if not unzipper.eof:
            raise EOFError("it is cut short")
        if data.startswith(_GZIP) or not is_tar(data):
            raise InputError(f"{name} is gzipped but is not a tar file; send the file itself")
    archive = tarfile.TarFile(fileobj=io.BytesIO(data), encoding="utf-8")

    def read(member: tarfile.TarInfo) -> bytes:
        file = archive.extractfile(member)
        assert file is not None
        return file.read()

    for member in archive:
        if member.size < 0:
            raise ValueError("a size is negative")
        if not member.isdir():
            problem = "" if member.isreg() else _LINK
            yield Member(member.name, member.size, partial(read, member), problem)


def folder_members(
    folder: Path, root: str, is_wanted: Callable[[str, list[str]], bool]
) -> Iterator[Member]:
    """Their paths begin with `root`. `is_wanted` takes a subfolder and the files beside it."""

    def fail(error: OSError) -> None:
        raise error

    for parent, folders, names in os.walk(folder, onerror=fail):
        folders[:] = sorted(name for name in folders if is_wanted(name, names))
        for name in folders + sorted(names):
            path = Path(parent, name)
            inner = f"{root}/{path.relative_to(folder).as_posix()}"
            if path.is_symlink():
                yield Member(inner, 0, bytes, _LINK)
            elif path.is_file():
                yield Member(inner, path.stat().st_size, path.read_bytes)


def zipped(files: dict[str, bytes]) -> bytes:
    """The same files always give the same bytes, and so the same hash."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, content in sorted(files.items()):
            member = zipfile.ZipInfo(path)
            member.external_attr = (stat.S_IFREG | 0o644) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()
