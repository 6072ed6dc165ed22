"""Every offered module and submodule of this Python can be imported by a bot."""

import pkgutil
from importlib.util import find_spec

import pytest

from sandbox.offered import OFFERED
from tests.commands import PLAIN_BOT
from tests.playing import play, sandboxed

WINDOWS_ONLY = {"encodings.mbcs", "encodings.oem"}


def with_submodules(name):
    yield name
    for found in pkgutil.iter_modules(find_spec(name).submodule_search_locations or []):
        if not found.name.startswith("_") and found.name != "test":
            yield from with_submodules(f"{name}.{found.name}")


@pytest.mark.parametrize("name", sorted(OFFERED))
def test_a_module_imports_with_all_its_submodules(fork_servers, name):
    imports = "".join(
        f"import {each}\n" for each in with_submodules(name) if each not in WINDOWS_ONLY
    )
    sandboxed(fork_servers, imports + PLAIN_BOT).check_loads()


def test_a_module_that_is_not_offered_can_be_done_without(fork_servers):
    source = """
import contextlib
def load():
    import ctypes
try: import multiprocessing
except ImportError: print("without")
try: load()
except ImportError: print("again")
with contextlib.suppress(ImportError):
    import sqlite3
    print("with")
"""
    play("rummy", [player := sandboxed(fork_servers, source + PLAIN_BOT), "greedy"])
    assert player.log.text().split() == ["without", "again"] * 2


@pytest.mark.parametrize(
    "source", ["open(1, 'w').write('out\\n')", "import os; os.fdopen(2, 'wb').write(b'out\\n')"]
)
def test_the_standard_output_can_be_opened_again(fork_servers, source):
    play("rummy", [player := sandboxed(fork_servers, source + PLAIN_BOT), "greedy"])
    assert player.log.text() == "out\n" * 2
