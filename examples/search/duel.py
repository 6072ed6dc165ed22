"""Duels bot.py against the search starter that it began as."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import cardhall


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cap", type=int, default=200, help="the duel's most deals")
    cap = parser.parse_args().cap

    with tempfile.TemporaryDirectory() as folder:
        starter = Path(folder, "starter.py")
        new = [sys.executable, "-m", "cardhall", "new", "tiles", str(starter), "--style", "search"]
        subprocess.run(new, check=True, stdout=subprocess.DEVNULL)
        duel = cardhall.duel(
            "tiles", Path(__file__).with_name("bot.py"), starter, seed="1", cap=cap
        )
    for message in duel["foul_messages"]:
        print(message)
    if duel["verdict"] != "forfeit":
        print(f"{duel['elo']:+.0f} Elo ({duel['low']:+.0f} to {duel['high']:+.0f})")
    print(
        f"Against the starter: {duel['verdict']}, with {duel['wins']} deals won, "
        f"{duel['draws']} drawn and {duel['losses']} lost. Fouls: {duel['fouls']}"
    )


if __name__ == "__main__":
    main()
