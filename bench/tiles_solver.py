"""`best_play` against the `rummikub-solver` package: answers, CPU time and memory.

python -m bench.tiles_solver CASES [--peer-env DIR]

CASES is JSON: {"positions": [{"table": ["R5 R6 R7"], "rack": "R8 K1", "most_tiles": 1}]}.
The package is installed into an environment of its own. Exits 1 if a target is missed.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
import venv
from pathlib import Path
from typing import NamedTuple

from referee.games.tiles import _sets, _steps, best_play, check_play, parse

PEER = "rummikub-solver[highs]==1.0.0"
BACKENDS = ("SCIPY", "HIGHS")
REPEATS = 5
WORST_SECONDS = 0.1
MOST_BYTES = 32_000_000


class Position(NamedTuple):
    table: list[list[str]]
    rack: list[str]
    most_tiles: int


class Answer(NamedTuple):
    placed: int
    seconds: float


def read_positions(path: Path) -> list[Position]:
    try:
        positions = [
            Position([parse(s) for s in case["table"]], parse(case["rack"]), case["most_tiles"])
            for case in json.loads(path.read_text(encoding="utf-8"))["positions"]
        ]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise SystemExit(f"cannot read positions from {path}: {error!r}") from None
    if not positions:
        raise SystemExit(f"{path} holds no positions")
    return positions


def install_peer(folder: Path) -> Path:
    python = folder / "bin" / "python"
    if not python.exists():
        venv.create(folder, with_pip=True)
    command = [str(python), "-m", "pip", "install", "--quiet", PEER]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"could not install {PEER}:\n{done.stderr}")
    return python


def forget() -> None:
    """Empty every cache, so that no call gains from an earlier one."""
    for cached in (_steps.run_steps, _steps.group_steps, _sets.value_of_set):
        cached.cache_clear()


def ask_ours(position: Position) -> Answer:
    table, rack, _ = position
    forget()
    started = time.process_time()
    new_table = best_play(table, rack)
    seconds = time.process_time() - started
    return Answer(len(check_play(table, rack, new_table)) if new_table else 0, seconds)


def ask_peer(peer: "subprocess.Popen[str]", position: Position, backend: str) -> Answer:
    assert peer.stdin
    assert peer.stdout
    print(json.dumps([position.table, position.rack, backend]), file=peer.stdin, flush=True)
    if not (line := peer.stdout.readline()):
        raise SystemExit("the peer stopped without an answer")
    return Answer(*json.loads(line))


def race(python: Path, positions: list[Position]) -> dict[str, list[Answer]]:
    """Each solver's median try at each position. They take turns, and so meet the same load."""
    command = [str(python), "-I", str(Path(__file__).with_name("tiles_peer.py"))]
    answers: dict[str, list[Answer]] = {name: [] for name in ("best_play", *BACKENDS)}
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as peer:
        for position in positions:
            for name, found in answers.items():
                tries = [
                    ask_peer(peer, position, name) if name in BACKENDS else ask_ours(position)
                    for _ in range(REPEATS)
                ]
                found.append(sorted(tries, key=lambda answer: answer.seconds)[REPEATS // 2])
    return answers


def peak_bytes(positions: list[Position]) -> int:
    """The most that solving all the positions allocates at one time, caches included."""
    forget()
    tracemalloc.start()
    for table, rack, _ in positions:
        best_play(table, rack)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("cases", type=Path)
    parser.add_argument("--peer-env", type=Path, help="keep the package's environment here")
    arguments = parser.parse_args()
    positions = read_positions(arguments.cases)
    with tempfile.TemporaryDirectory() as scratch:
        answers = race(install_peer(arguments.peer_env or Path(scratch)), positions)

    medians, worst, right = {}, {}, {}
    for name, found in answers.items():
        medians[name] = statistics.median(answer.seconds for answer in found)
        worst[name] = max(answer.seconds for answer in found)
        right[name] = sum(a.placed == p.most_tiles for a, p in zip(found, positions, strict=True))
        print(
            f"{f'peer, {name}' if name in BACKENDS else name:12} "
            f"median {1000 * medians[name]:5.1f} ms, worst {1000 * worst[name]:5.1f} ms, "
            f"{right[name]} of {len(positions)} right"
        )
    ratio = medians["best_play"] / min(medians[name] for name in BACKENDS)
    peak = peak_bytes(positions)
    print(f"best_play takes {ratio:.2f} of the peer's better median, and {peak / 1e6:.1f} MB")
    targets = {
        "every answer right": right["best_play"] == len(positions),
        "a median below the peer's": ratio < 1,
        f"the worst under {1000 * WORST_SECONDS:.0f} ms": worst["best_play"] < WORST_SECONDS,
        f"under {MOST_BYTES / 1e6:.0f} MB": peak < MOST_BYTES,
    }
    if missed := [target for target, met in targets.items() if not met]:
        sys.exit(f"missed: {', '.join(missed)}")


if __name__ == "__main__":
    main()
