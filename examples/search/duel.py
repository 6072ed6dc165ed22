"""Gives the search starter the moves of holding.py, and duels it against the plain starter."""

import argparse
import shutil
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
        improved = Path(folder, "improved")
        improved.mkdir()
        shutil.copy(Path(__file__).with_name("holding.py"), improved)
        source = starter.read_text().replace("legal_moves(view)", "shortlist(view)")
        source = source.replace(
            "\nfrom referee ", "\nfrom holding import shortlist\nfrom referee ", 1
        )
        (improved / "bot.py").write_text(source)
        duel = cardhall.duel("tiles", improved, starter, seed="1", cap=cap)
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
