"""Tunes a rummy bot's parameters with Optuna, and confirms the gain on fresh deals."""

import argparse
from pathlib import Path

import optuna

import cardhall

BOT = Path(__file__).with_name("bot.py")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=25)
    parser.add_argument("--deals", type=int, default=100, help="for each trial")
    parser.add_argument("--cap", type=int, default=4000, help="the duel's most deals")
    given = parser.parse_args()

    def share(trial: optuna.Trial) -> float:
        names = ("same_face", "one_gap", "meld", "margin")
        params = {name: trial.suggest_float(name, 0, 2, step=0.25) for name in names}
        # Every trial has the same deals, so that luck does not tell them apart.
        bots = [BOT, "house:greedy"]
        result = cardhall.play("rummy", bots, seed="tune", deals=given.deals, params=params)
        return float(result["bots"][0]["share"])

    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=1))
    study.optimize(share, n_trials=given.trials)
    print(f"Best: {study.best_params}, with {study.best_value:.1%} against house:greedy")

    # The best of many trials was also lucky with those deals. Only others can show a real gain.
    duel = cardhall.duel("rummy", BOT, BOT, seed="fresh", cap=given.cap, params=study.best_params)
    print(
        f"Against its defaults, on {duel['deals']} fresh deals: {duel['verdict']}, "
        f"{duel['elo']:+.0f} Elo ({duel['low']:+.0f} to {duel['high']:+.0f})"
    )


if __name__ == "__main__":
    main()
