"""Runs the commands on the manual's page of figures, and writes their output back into it.

python -m bench [SECTION ...]
"""

import argparse
import re
import shlex
import subprocess
import sys
import time
from pathlib import Path

_ROOT = Path(__file__).parent.parent
PAGE = _ROOT / "docs/reference/performance.md"
_COMMAND = re.compile(r"^\$ python (.+)\n(?:(?!\$ |```).*\n)*", re.MULTILINE)
"""A command in a code block, with the output that it last gave."""


def refresh(page: Path, chosen: list[str]) -> list[str]:
    """Runs the chosen sections, or all of them. Returns the commands that failed."""
    sections = re.split(r"(?m)^(?=## )", page.read_text("utf-8"))
    titles = [section.partition("\n")[0].lstrip("# ").lower() for section in sections]
    if unknown := [name for name in chosen if name.lower() not in titles]:
        raise SystemExit(f"there is no section {unknown[0]!r}; choose from {titles}")
    failed = []

    def run(found: re.Match[str]) -> str:
        print(f"$ python {found[1]}", flush=True)
        started, command = time.monotonic(), [sys.executable, *shlex.split(found[1])]
        done = subprocess.run(command, cwd=_ROOT, stdout=subprocess.PIPE, encoding="utf-8")
        print(f"{done.stdout}[{time.monotonic() - started:.0f} s]", flush=True)
        if done.returncode:
            failed.append(found[1])
        # An old figure must not pass for one of this run.
        return f"$ python {found[1]}\n" + ("failed\n" if done.returncode else done.stdout)

    for number, title in enumerate(titles):
        if not chosen or title in map(str.lower, chosen):
            sections[number] = _COMMAND.sub(run, sections[number])
            page.write_text("".join(sections), "utf-8")
    return failed


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help="headings of the page; by default all")
    if failed := refresh(PAGE, parser.parse_args().sections):
        raise SystemExit(f"failed: {'; '.join(failed)}")
