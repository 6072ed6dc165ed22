"""What several pages need."""

from apiflask import APIBlueprint
from flask import Blueprint, request

from referee.errors import InputError


def blueprint(name: str) -> Blueprint:
    return APIBlueprint(name, __name__, enable_openapi=False)


def number_in_address(name: str, default: int, least: int = 0) -> int:
    text = request.args.get(name, str(default))
    if not (text.isdecimal() and len(text) < 9 and int(text) >= least):
        raise InputError(f"{name} must be a whole number from {least} up, not {text[:40]!r}")
    return int(text)
