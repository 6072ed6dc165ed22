"""Reads a record from a path or an address."""

import os
import re

from cardhall.cli.output import counting_games
from referee.errors import InputError
from referee.records.record import Record, check_record_size, parse, read_within_limit
from referee.records.replay import verified


def read_record(source: str) -> Record:
    record, claimed = parse(
        download_record(source) if re.match("https?://", source) else _read(source)
    )
    with counting_games(len(record.results.games)) as on_games:
        return verified(record, claimed, on_games)


def _read(source: str) -> bytes:
    try:
        with open(source, "rb") as file:
            check_record_size(os.fstat(file.fileno()).st_size)
            return read_within_limit(file)
    except OSError as error:
        raise InputError(f"cannot read {source}: {error.strerror}") from None


def download_record(url: str) -> bytes:
    from urllib.request import Request

    from cardhall.cli.server import fetch, stored_login

    # The address of a match, or of its page, will do for that of its record.
    url = re.sub(
        r"(/api/v1)?/matches/(\d+)(/record)?/?([?#].*)?$", r"/api/v1/matches/\2/record", url
    )
    try:
        request = Request(url)
    except ValueError as error:
        raise InputError(f"cannot reach {url}: {error}") from None
    return fetch(request, stored_login())  # The token opens one's private matches.
