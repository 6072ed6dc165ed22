"""Reads numbers, searches and files from a page's address or form."""

from flask import request

from api.context import settings
from referee.bots.uploads import as_one_file
from referee.errors import InputError


def number_in_address(name: str, default: int, least: int = 0) -> int:
    return _number(name, request.args.get(name, str(default)), least)


def number_in_form(name: str) -> int:
    return _number(name, request.form.get(name, "").strip(), least=1)


def search_in_address() -> str:
    return "".join(filter(str.isprintable, request.args.get("q", "")[:40])).strip()


def file_in_form() -> tuple[str, bytes]:
    """Every file of the request, under whatever field, so that none is dropped unnoticed."""
    files = [file for _, file in request.files.items(multi=True)]
    sent = [(file.filename or "", data) for file in files if (data := file.read()) or file.filename]
    if not sent:
        raise InputError("choose a file to upload")
    return as_one_file(sent, settings().limits)


def source_in_form() -> tuple[str, bytes]:
    """An editor sends a file, but without JavaScript it sends its text area."""
    if typed := request.form.get("source"):
        # A browser sends every line of a text area with CR LF.
        return request.form.get("filename", ""), typed.replace("\r\n", "\n").encode()
    return file_in_form()


def _number(name: str, text: str, least: int) -> int:
    if not (text.isdecimal() and len(text) < 9 and int(text) >= least):
        raise InputError(f"{name} must be a whole number from {least} up, not {text[:40]!r}")
    return int(text)
