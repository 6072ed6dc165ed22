"""What each habit of joker rummy's `house:expert` is worth, found by switching it off.

python -m bench.joker_tips [--deals 1000] [--seed S] [--against expert|greedy]
"""

import argparse

from bench.strength import measure
from referee.bots.program import Program, house_program
from referee.folders import HOUSE_BOTS
from referee.games import get_game
from referee.match import new_seed

SWITCHES: dict[str, dict[str, float]] = {
    "opening early": {"OPEN_AT_ONCE": False, "NO_OPENING": 0},
    "counting discarded partners": {"COUNT_DISCARDS": False},
    "shedding high cards": {"HIGH_CARD": 0},
    "placing jokers safely": {"EXPOSED_JOKER": 0},
    "holding melds back": {"HOLD_BACK": False},
}
"""For each habit, the expert's constants that switch it off."""


def expert_without(habit: str) -> Program:
    (source,) = house_program(get_game("joker"), "expert").files.values()
    for name, value in SWITCHES[habit].items():
        if f"\n{name} = ".encode() not in source:
            raise SystemExit(f"the expert has no constant {name}")
        source += f"{name} = {value}\n".encode()
    return Program({"expert.py": source})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", choices=HOUSE_BOTS, default="expert")
    parser.add_argument("--seed", default=new_seed(), help="fresh deals unless given")
    parser.add_argument("--deals", type=int, default=1000)
    given = parser.parse_args()
    game = get_game("joker")
    opponent = house_program(game, given.against)
    print(f"joker, seed {given.seed}, against {given.against}")
    for habit in SWITCHES:
        result = measure(game, expert_without(habit), opponent, given.seed, given.deals)
        print(f"without {habit}: {result}", flush=True)


if __name__ == "__main__":
    main()
