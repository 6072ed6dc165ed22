"""Helpers for running the `cardhall` command as a user would."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "cardhall"]

PLAIN_BOT = """
def phase0(you, round, hand, exposed):
    return 1

def phase1(you, round, hand):
    return hand[0]
"""


def environment(**extra):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("CARDHALL_")}
    return {**inherited, "PYTHONPATH": str(ROOT), "PYTHONUTF8": "1", **extra}


def cardhall(*arguments, expect=0, cwd=None, typed="", **settings):
    """Run the command. Whatever the outcome, it must show no traceback of ours."""
    run = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input=typed,
        capture_output=True,
        encoding="utf-8",
        cwd=cwd,
        env=environment(**settings),
    )
    assert "Traceback (most recent call last)" not in run.stderr, run.stderr
    assert run.returncode == expect, run.stdout + run.stderr
    return run


def cardhall_json(*arguments, **terms):
    return json.loads(cardhall(*arguments, "--json", **terms).stdout)


def without_cpu(result):
    """CPU times are the one part of a result that differs from run to run."""
    for bot in result["bots"]:
        assert 0 <= bot.pop("cpu_per_game") <= bot.pop("worst_cpu") < 2
    return result


def write_bot(folder, source, name="bot.py"):
    path = folder / name
    path.write_text(textwrap.dedent(source), encoding="utf-8")
    return path
