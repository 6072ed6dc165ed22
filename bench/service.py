"""A new service with two workers: the time to a first rating, and its memory once it is idle.

python -m bench.service
"""

import re
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import psutil
import requests

from referee.bots.program import starter
from referee.games import get_game

_GOOD_ENOUGH_WIDTH = 100
_IDLE_SECONDS = 10


@contextmanager
def running_service() -> Iterator[tuple[str, psutil.Process]]:
    with tempfile.TemporaryDirectory() as data:
        command = [sys.executable, "-m", "cli", "serve", "--data", data, "--port", "0"]
        with subprocess.Popen([*command, "--workers", "2"], stdout=subprocess.PIPE) as service:
            try:
                assert service.stdout is not None
                address = re.findall(r"http://[\d.]+:\d+", service.stdout.readline().decode())[0]
                yield f"{address}/api/v1", psutil.Process(service.pid)
            finally:
                service.send_signal(signal.SIGTERM)


def seconds_until(condition: Callable[[], object], since: float) -> float:
    while not condition():
        time.sleep(0.05)
    return time.monotonic() - since


def upload(api: str, token: str, name: str, source: bytes) -> int:
    headers, form = {"Authorization": f"Bearer {token}"}, {"game": "rummy", "name": name}
    answer = requests.post(f"{api}/bots", form, headers=headers, files={"file": ("b.py", source)})
    return int(answer.json()["id"])


def main() -> None:
    with running_service() as (api, service):
        account = {"name": "bench", "password": "bench bench"}
        token = requests.post(f"{api}/users", json=account).json()["token"]
        source, started = starter(get_game("rummy"), "b.py"), time.monotonic()
        bot = upload(api, token, "plain", source)

        def width() -> Any:
            rating = requests.get(f"{api}/bots/{bot}").json()["rating"]
            return rating and rating["high"] - rating["low"]

        print(f"from upload to a first rating: {seconds_until(width, started):.1f} s")
        narrow = seconds_until(lambda: width() <= _GOOD_ENOUGH_WIDTH, started)
        print(f"from upload to ±50 Elo: {narrow:.1f} s")
        # With NumPy the workers keep a second template, so this is the larger idle size.
        upload(api, token, "with numpy", source + b"import numpy\n")
        print(f"all ladders at rest after {_wait_for_rest(api) - started:.0f} s")

        family = [service, *service.children(recursive=True)]
        before = sum(sum(process.cpu_times()[:2]) for process in family)
        time.sleep(_IDLE_SECONDS)
        used = sum(sum(process.cpu_times()[:2]) for process in family) - before
        size = sum(process.memory_full_info().pss for process in family)
        print(f"idle: {size / 1e6:.0f} MB proportional set size in {len(family)} processes")
        print(f"idle: {used / _IDLE_SECONDS:.1%} of one core")


def _wait_for_rest(api: str) -> float:
    """When the list of matches last changed."""
    seen, changed = None, time.monotonic()
    while True:
        newest = requests.get(f"{api}/matches?per_page=20").json()["items"]
        if newest != seen or any(match["status"] != "finished" for match in newest):
            seen, changed = newest, time.monotonic()
        if time.monotonic() - changed > 5:
            return changed
        time.sleep(0.5)


if __name__ == "__main__":
    main()
