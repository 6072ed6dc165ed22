"""Opens an upload and lists its files for the owner's pages."""

import hashlib
import json

from ladder.bots.listings import ListedFile, Listing
from referee.bots.limits import Limits
from referee.bots.program import Program
from referee.bots.source import decode_source
from referee.bots.uploads import open_upload
from referee.errors import InputError
from worker.runtimes.registry import prepare


def list_upload(filename: str, content: bytes, limits: Limits) -> tuple[Listing, str | None]:
    """The listing and the language. An upload that is no bot has files, but no language."""
    try:
        upload = open_upload(filename, content, limits)
    except InputError:
        return Listing(), None
    files = [ListedFile(path, len(data), _text_of(data)) for path, data in upload.files.items()]
    try:
        program = prepare(upload)
    except InputError:
        return Listing(files, upload.is_single_file), None
    return Listing(files, upload.is_single_file, _hash_of(program)), program.language


def _hash_of(program: Program) -> str:
    """A lone file's name makes no difference to its play, and so is left out."""
    hashes = {path: hashlib.sha256(data).hexdigest() for path, data in program.files.items()}
    named = sorted(hashes.items()) if len(hashes) > 1 else list(hashes.values())
    return hashlib.sha256(json.dumps(named).encode()).hexdigest()


def _text_of(data: bytes) -> str | None:
    text = decode_source(data)
    return None if "\0" in text else text
