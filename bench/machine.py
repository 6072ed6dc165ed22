"""What the figures are measured on."""

import os
import platform
import re
import subprocess
from datetime import date
from pathlib import Path

import psutil


def main() -> None:
    named = re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())
    processor, cores = named[1] if named else platform.machine(), len(os.sched_getaffinity(0))
    commit = subprocess.check_output(["git", "rev-parse", "--short", "HEAD"], text=True).strip()
    print(f"{cores} cores of {processor}, {psutil.virtual_memory().total / 2**30:.0f} GiB")
    print(f"Linux {platform.release().partition('-')[0]}, Python {platform.python_version()}")
    print(f"commit {commit}, on {date.today()}")
    print(f"other work was using {psutil.cpu_percent(interval=3):.0f}% of the cores")


if __name__ == "__main__":
    main()
