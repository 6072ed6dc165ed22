"""From an upload, or a path on disk, to a bot's files. It never parses source."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from referee.bots import archives
from referee.bots.archives import Member
from referee.bots.limits import Limits, size_in_words
from referee.errors import InputError

_LONGEST_PATH = 400
_IGNORED = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "icon\r", "venv", "node_modules"}
_VENV_MARK = "pyvenv.cfg"
_VENV_FOLDERS = ("bin", "Scripts", "lib", "Lib", "lib64", "include", "Include", "share")
"""Ignored when they lie beside pyvenv.cfg, whatever the virtual environment is called."""
_TAR_ALLOWANCE = 4
"""A tar file may unpack to this many times the limit, for its padding and its ignored files."""
_UNFIT_IN_A_NAME = re.compile("[\0-\x1f\ud800-\udfff]")


class Upload(NamedTuple):
    name: str
    files: dict[str, bytes]
    """Contents by relative path, with forward slashes, exactly as they were sent."""
    is_single_file: bool
    """False for an archive or a folder, even if it holds only one file."""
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
    if archives.is_zip(data):
        kind, members = "zip", archives.zip_members(data)
    elif archives.is_tar(data):
        most_bytes = _TAR_ALLOWANCE * limits.unpacked_bytes
        kind, members = "tar", archives.tar_members(name, data, most_bytes)
    else:
        return Upload(name, {name: data}, is_single_file=True)
    with archives.refusing_damage(name, kind):
        return Upload(name, _files(name, members, limits), is_single_file=False)


def read_upload(path: Path, limits: Limits) -> Upload:
    """A file, an archive or a folder, held to the limits of an upload."""
    if path.is_dir():
        return _read_folder(path.resolve(), limits)
    name, data = as_sent(path, limits)
    upload = open_upload(name, data, limits)
    if upload.files == {path.name: data}:
        return upload._replace(folder=path.absolute().parent)
    return upload


def as_sent(path: Path, limits: Limits) -> tuple[str, bytes]:
    """The name and the bytes that a server gets for this path. A folder is zipped."""
    if path.is_dir():
        upload = read_upload(path, limits)
        return f"{upload.name}.zip", archives.zipped(upload.files)
    try:
        with path.open("rb") as file:
            return path.name, file.read(limits.upload_bytes + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def as_one_file(sent: Sequence[tuple[str, bytes]], limits: Limits) -> tuple[str, bytes]:
    """Several files in one request are one bot: a zip, named after the first."""
    if len(sent) == 1:
        return sent[0]
    for path, _ in sent:
        if re.match(r"\.(?!_|DS_Store$)\w", safe_filename(path)):
            raise InputError(f"{path[:200]} would be left out, as a hidden file; rename it")
    members = [Member(path, len(data), data.__bytes__) for path, data in sent]
    files = _files("the upload", members, limits)
    return f"{Path(safe_filename(sent[0][0])).stem}.zip", archives.zipped(files)


def _read_folder(folder: Path, limits: Limits) -> Upload:
    def is_wanted(subfolder: str, beside: list[str]) -> bool:
        is_installed = subfolder in _VENV_FOLDERS and _VENV_MARK in beside
        is_built = subfolder == "target" and "Cargo.toml" in beside
        return not (_is_ignored(subfolder) or is_installed or is_built)

    # The paths keep the folder's name, in case it is a package. A name like ".bot" cannot be one.
    is_plain = not _is_ignored(folder.name) and re.fullmatch(r"[\w ().,+-]+", folder.name)
    root = folder.name if is_plain else "bot"
    try:
        files = _files(root, archives.folder_members(folder, root, is_wanted), limits)
    except OSError as error:
        raise InputError(f"cannot read {error.filename or folder}: {error.strerror}") from None
    return Upload(root, files, is_single_file=False, folder=folder.parent if is_plain else None)


def _is_ignored(*parts: str) -> bool:
    """What systems, editors and tools leave in a folder. It is not read, and counts to no limit."""
    return any(p.startswith(".") or p.lower() in _IGNORED or p.endswith(".pyc") for p in parts)


def _files(name: str, members: Iterable[Member], limits: Limits) -> dict[str, bytes]:
    """One set of rules for every kind of archive, so that `check` and the server agree."""
    listed = [(unicodedata.normalize("NFC", m.path).replace("\\", "/"), m) for m in members]
    venvs = [path.removesuffix(_VENV_MARK) for path, _ in listed if path.endswith(_VENV_MARK)][:5]
    installed = tuple(f"{venv}{folder}/" for venv in venvs for folder in _VENV_FOLDERS)
    kept: dict[str, Member] = {}
    for path, member in listed:
        parts = [part for part in path.split("/") if part not in ("", ".")]
        shown = f"{name} holds {path[:200]!r}, which"
        if ".." in parts or re.match(r"/.|[A-Za-z]:", path):
            raise InputError(f"{shown} is a path that climbs out of its folder")
        if not parts or path.endswith("/") or _is_ignored(*parts) or path.startswith(installed):
            continue
        if member.problem:
            raise InputError(f"{shown} {member.problem}")
        if len(path) > _LONGEST_PATH or _UNFIT_IN_A_NAME.search(path):
            raise InputError(f"{shown} is too long a name, has control characters or is not UTF-8")
        if kept.setdefault("/".join(parts), member) is not member:
            raise InputError(f"{shown} appears twice")
    if len(kept) > limits.unpacked_files:
        raise InputError(f"{name} holds more than the limit of {limits.unpacked_files} files")
    if sum(member.size for member in kept.values()) > limits.unpacked_bytes:
        limit = size_in_words(limits.unpacked_bytes)
        raise InputError(f"{name} unpacks to more than the limit of {limit}")
    folders = {path[: slash.start()] for path in kept for slash in re.finditer("/", path)}
    if clashes := sorted(folders & kept.keys()):
        raise InputError(f"{name} holds {clashes[0]!r} both as a file and as a folder")
    return {path: kept[path].read() for path in sorted(kept)}
