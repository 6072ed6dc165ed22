"""Reads numbers and files from a page's address or form."""

from flask import request

from referee.errors import InputError


def number_in_address(name: str, default: int, least: int = 0) -> int:
    return _number(name, request.args.get(name, str(default)), least)


def number_in_form(name: str) -> int:
    return _number(name, request.form.get(name, "").strip(), least=1)


def file_in_form() -> tuple[str, bytes]:
    file = request.files.get("file")
    if not (file and file.filename):
        raise InputError("choose a file to upload")
    return file.filename, file.read()


def _number(name: str, text: str, least: int) -> int:
    if not (text.isdecimal() and len(text) < 9 and int(text) >= least):
        raise InputError(f"{name} must be a whole number from {least} up, not {text[:40]!r}")
    return int(text)
