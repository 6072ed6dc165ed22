"""Teaches a network to play dice rummy as house:expert does, and duels it against house:greedy."""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from sklearn.neural_network import MLPClassifier

import cardhall

GAME = "dice"


def run(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", "cardhall", *arguments], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=4000, help="the games to learn from")
    parser.add_argument("--epochs", type=int, default=20)
    parser.add_argument("--cap", type=int, default=2000, help="the duel's most deals")
    parser.add_argument("--out", type=Path, default="imitator", help="the bot's folder")
    parser.add_argument("--submit", action="store_true", help="upload it; `cardhall login` first")
    given = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        record, arrays = Path(folder, "match.json"), Path(folder, "decisions.npz")
        cardhall.play(GAME, ["house:expert"], seed="train", deals=given.deals, record=record)
        run("export", record, arrays)
        with np.load(arrays) as data:
            has_action = data["action"] >= 0
            views, actions = data["observation"][has_action], data["action"][has_action]

    network = MLPClassifier((128,), batch_size=256, learning_rate_init=0.003, random_state=1)
    for epoch in range(given.epochs):
        network.partial_fit(views, actions, classes=np.unique(actions))
        print(f"epoch {epoch + 1}: loss {network.loss_:.3f}", flush=True)

    given.out.mkdir(parents=True, exist_ok=True)
    shutil.copy(Path(__file__).with_name("bot.py"), given.out)
    (w1, w2), (b1, b2) = network.coefs_, network.intercepts_
    np.savez(given.out / "weights.npz", w1=w1, b1=b1, w2=w2, b2=b2, actions=network.classes_)

    run("duel", GAME, given.out, "house:greedy", "--seed", "test", "--cap", str(given.cap))
    if given.submit:
        run("submit", GAME, given.out)


if __name__ == "__main__":
    main()
