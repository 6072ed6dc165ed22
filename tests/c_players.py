"""Helpers for the tests of C players."""

import re
import shutil
import tempfile
from pathlib import Path

import pytest

from referee.bots.program import Program

FIXTURES = Path(__file__).parent / "worker/fixtures/c"
SECRET = "canary_secret_4127"
needs_cc = pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")

_PLAIN = {
    "phase0": "static int phase0(sernum_t y, round_t r, card_t *hand, card_t e) { return 1; }\n",
    "phase1": "static card_t phase1(sernum_t y, round_t r, card_t *hand) { return hand[0]; }\n",
}


@pytest.fixture
def open_folder():
    """Open to every user, unlike `tmp_path`, so that only the wall under test can keep one out."""
    with tempfile.TemporaryDirectory(prefix="cardhall-test-") as folder:
        Path(folder).chmod(0o777)
        yield Path(folder)


def c_program(source, name="bot.c"):
    """A player that makes plain moves wherever `source` does not say otherwise."""
    source = source.replace('#include "raw_call.h"', (FIXTURES / "raw_call.h").read_text())
    for callback, plain in _PLAIN.items():
        if not re.search(rf"static \w+ {callback}\(", source, re.IGNORECASE):
            source += plain
    return Program({name: source.encode()}, "c")


def powering_up(statements):
    return c_program(f'#include "rumplay.h"\nstatic void powerup(sernum_t you) {{{statements}}}\n')
