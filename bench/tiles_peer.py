"""Times the `rummikub-solver` package for bench.tiles_solver, in the package's own environment.

Each line of input is a position and a backend. The answer is the tiles placed and the CPU seconds.
"""

import json
import sys
import time
from functools import cache
from importlib import import_module

COLOURS = "KBOR"


def main() -> None:
    peer = import_module("rummikub_solver")
    rule_sets = cache(lambda backend: peer.RuleSet(solver_backend=peer.MILPSolver(backend)))
    # The package lists its tiles colour by colour, and the joker last.
    names = [f"{colour}{number}" for colour in COLOURS for number in range(1, 14)]
    for line in sys.stdin:
        table, rack, backend = json.loads(line)
        rules = rule_sets(backend)
        tiles = dict(zip([*names, "J"], rules.tiles, strict=True))
        state = rules.new_game()
        state.initial = False
        state.add_table(*(tiles[name] for each in table for name in each))
        state.add_rack(*(tiles[name] for name in rack))
        started = time.process_time()
        solution = rules.solve(state, peer.SolverMode.TILE_COUNT)
        seconds = time.process_time() - started
        print(json.dumps([len(solution.tiles) if solution else 0, seconds]), flush=True)


if __name__ == "__main__":
    main()
