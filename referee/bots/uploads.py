"""From an upload, or a path on disk, to a bot's files. It never parses source."""

import io
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from referee.bots.limits import Limits, size_in_words
from referee.errors import InputError

_LONGEST_PATH = 400
_IGNORED = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "venv", "node_modules"}
_VENV_MARK = "pyvenv.cfg"
_VENV_FOLDERS = ("bin", "Scripts", "lib", "Lib", "lib64", "include", "Include", "share")
"""Ignored when they lie beside pyvenv.cfg, whatever the virtual environment is called."""


class Upload(NamedTuple):
    name: str
    files: dict[str, bytes]
    """Contents by relative path, with forward slashes, exactly as they were sent."""
    is_single_file: bool
    """False for a zip or a folder, even if it holds only one file."""
    folder: Path | None = None
    """Where those paths start on this machine, if anywhere."""


def safe_filename(filename: str) -> str:
    """The last part of a name that a browser or a script sent, fit to store and show."""
    name = "".join(filter(str.isprintable, re.split(r"[/\\]", filename)[-1])).strip()
    return name[-120:] if name.strip(".") else "bot.py"


def open_upload(filename: str, data: bytes, limits: Limits) -> Upload:
    """Raises InputError with the cause."""
    name = safe_filename(filename)
    if len(data) > limits.upload_bytes:
        raise InputError(f"{name} is larger than the limit of {size_in_words(limits.upload_bytes)}")
    if not data.strip(b" \t\r\n\0\xef\xbb\xbf\xff\xfe"):
        raise InputError(f"{name} is empty")
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return Upload(name, _unzip(name, data, limits), is_single_file=False)
    return Upload(name, {name: data}, is_single_file=True)


def read_upload(path: Path, limits: Limits) -> Upload:
    """A file, a zip or a folder, held to the limits of an upload."""
    try:
        if path.is_dir():
            folder = path.resolve()
            return Upload(folder.name, _read_folder(folder, limits), False, folder.parent)
        with path.open("rb") as file:
            data = file.read(limits.upload_bytes + 1)
    except OSError as error:
        raise InputError(f"cannot read {error.filename or path}: {error.strerror}") from None
    upload = open_upload(path.name, data, limits)
    if upload.files == {path.name: data}:
        return upload._replace(folder=path.absolute().parent)
    return upload


def _is_ignored(parts: Iterable[str]) -> bool:
    """What systems, editors and tools leave in a folder. It is not read, and counts to no limit."""
    return any(p.startswith(".") or p.lower() in _IGNORED or p.endswith(".pyc") for p in parts)


def _check_size(name: str, count: int, size: int, limits: Limits) -> None:
    if count > limits.unpacked_files:
        raise InputError(f"{name} holds more than the limit of {limits.unpacked_files} files")
    if size > limits.unpacked_bytes:
        limit = size_in_words(limits.unpacked_bytes)
        raise InputError(f"{name} unpacks to more than the limit of {limit}")


def _raise(error: OSError) -> None:
    raise error


def _read_folder(folder: Path, limits: Limits) -> dict[str, bytes]:
    files, size = dict[str, bytes](), 0
    for parent, folders, names in os.walk(folder, onerror=_raise):
        installed = _VENV_FOLDERS if _VENV_MARK in names else ()
        folders[:] = sorted(
            name for name in folders if not (_is_ignored([name]) or name in installed)
        )
        for name in folders + sorted(name for name in names if not _is_ignored([name])):
            path = Path(parent, name)
            inner = unicodedata.normalize("NFC", path.relative_to(folder.parent).as_posix())
            if path.is_symlink():
                raise InputError(f"{inner} is a link; a bot holds only plain files")
            if path.is_file():
                size += path.stat().st_size
                _check_size(folder.name, len(files) + 1, size, limits)
                files[inner] = path.read_bytes()
    return files


def _unzip(name: str, data: bytes, limits: Limits) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = _members(name, archive, limits)
            # Reading no more than the stated size bounds a member that lies about it.
            return {path: archive.open(m).read(m.file_size + 1) for path, m in members.items()}
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError) as e:
        raise InputError(f"{name} is a damaged zip file ({str(e)[:200]})") from None


def _members(name: str, archive: zipfile.ZipFile, limits: Limits) -> dict[str, zipfile.ZipInfo]:
    members: dict[str, zipfile.ZipInfo] = {}
    names = [_member_name(member) for member in archive.infolist()]
    venvs = [path.removesuffix(_VENV_MARK) for path in names if path.endswith(_VENV_MARK)][:5]
    installed = tuple(f"{venv}{folder}/" for venv in venvs for folder in _VENV_FOLDERS)
    for member, written in zip(archive.infolist(), names, strict=True):
        parts = [part for part in written.split("/") if part not in ("", ".")]
        shown = f"{name} holds {written[:200]!r}, which"
        if ".." in parts or re.match(r"/.|[A-Za-z]:", written):
            raise InputError(f"{shown} is a path that climbs out of the zip")
        if (
            not parts
            or written.endswith("/")
            or _is_ignored(parts)
            or written.startswith(installed)
        ):
            continue
        if stat.S_ISLNK(member.external_attr >> 16):
            raise InputError(f"{shown} is a link; a bot holds only plain files")
        if member.flag_bits & 1:
            raise InputError(f"{name} is encrypted; zip it again without a password")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # Python unpacks the other methods with no bound on memory.
            raise InputError(f"{name} uses an unusual compression; zip it again with Deflate")
        if len(written) > _LONGEST_PATH or re.search(r"[\0-\x1f]", written):
            raise InputError(f"{shown} is too long a name, or has control characters")
        if members.setdefault("/".join(parts), member) is not member:
            raise InputError(f"{shown} appears twice")
    _check_size(name, len(members), sum(member.file_size for member in members.values()), limits)
    folders = {path[: slash.start()] for path in members for slash in re.finditer("/", path)}
    if clashes := sorted(folders & members.keys()):
        raise InputError(f"{name} holds {clashes[0]!r} both as a file and as a folder")
    return dict(sorted(members.items()))


def _member_name(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & 0x800:
        # macOS and Linux write UTF-8 without setting the flag that says so.
        try:
            name = name.encode("cp437").decode()
        except UnicodeError:
            name = member.filename
    return unicodedata.normalize("NFC", name).replace("\\", "/")
