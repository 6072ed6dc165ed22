"""Opens an upload and lists its files for the owner's pages."""

from ladder.bots.listings import ListedFile, Listing
from referee.bots.limits import Limits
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
        language = prepare(upload).language
    except InputError:
        language = None
    return Listing(files, upload.is_single_file), language


def _text_of(data: bytes) -> str | None:
    text = decode_source(data)
    return None if "\0" in text else text
