"""How long a bot's answer takes: early and late in a game, and beside slow tables.

python -m bench.table_turns [--postgresql]

The bot at the measured table takes some CPU time for each move, and never ends the game.
"""

import argparse
import time

import requests

from bench.databases import add_database_option, database_url
from bench.measuring import report
from bench.service import Service, running_service, wait_until

_BOT = """
sum(range(%d))
def phase0(you, round, hand, exposed):
    sum(range(100_000 * (round <= 40 and you == 1)))
    return 1
def phase1(you, round, hand):
    return hand[-1]
"""
_SLOW_LOAD_STEPS = 25_000_000
_TURNS = 5


class Table:
    def __init__(self, service: Service, headers: dict[str, str], seats: list[str | int]) -> None:
        self._http = requests.Session()
        self._http.headers.update(headers)
        self._seen = self._http.post(
            f"{service.api}/tables", json={"game": "rummy", "seats": seats}
        ).json()
        self._address = f"{service.api}/tables/{self._seen['id']}"

    def is_ready(self) -> bool:
        answer = self._http.get(f"{self._address}?after={self._seen['revision']}")
        self._seen = answer.json() if answer.content else self._seen
        assert not self._seen["notices"], self._seen["notices"]
        assert not self._seen["finished"], "the game ended by chance; run this again"
        return bool(self._seen["ask"])

    def turn(self) -> float:
        """Milliseconds from the person's discard until they are asked again."""
        for move in (1, self._seen["view"]["hand"][0]):
            started = time.monotonic()
            terms = {"protocol": 1, "step": self._seen["step"], "move": move}
            self._seen = self._http.post(f"{self._address}/moves", json=terms).json()
        wait_until(self.is_ready, 0.005)
        return 1000 * (time.monotonic() - started)


def _activate(service: Service, name: str, load_steps: int) -> int:
    bot = service.upload(name, (_BOT % load_steps).encode())
    wait_until(lambda: service.get(f"/bots/{bot}")["status"] != "checking", 0.2)
    return bot


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_database_option(parser)
    with (
        database_url(parser.parse_args()) as url,
        running_service(1, CARDHALL_DATABASE_URL=url, CARDHALL_REST_DEALS="1") as service,
    ):
        account = {"name": "bench", "password": "bench bench"}
        token = requests.post(f"{service.api}/tokens", json=account).json()["token"]
        headers = {"Authorization": f"Bearer {token}"}
        quick, slow = _activate(service, "quick", 0), _activate(service, "slow", _SLOW_LOAD_STEPS)
        service.wait_for_rest()
        table = Table(service, headers, ["me", quick])
        times = [table.turn() for _ in range(31)]
        report("the bot's answer in rounds 2 to 6, ms", times[1 : 1 + _TURNS])
        report("  in rounds 27 to 31", times[-_TURNS:])
        started = time.monotonic()
        others = [Table(service, headers, [slow, slow, slow, "me"]) for _ in range(2)]
        time.sleep(0.3)
        report(
            "  while two tables load three slow bots each", [table.turn() for _ in range(_TURNS)]
        )
        assert not any(other.is_ready() for other in others), "the slow bots were not slow"
        wait_until(lambda: all(other.is_ready() for other in others))
        report("those tables' first answer", [1000 * (time.monotonic() - started)])
        report("  their next", [other.turn() for other in others])


if __name__ == "__main__":
    main()
