"""Each example at a small size. They need examples/requirements.txt, which CI installs."""

import os
import re
import subprocess
import sys
from importlib.util import find_spec

import pytest

from tests.commands import ROOT, environment

pytestmark = pytest.mark.slow


def run(example, arguments, folder, needs="cardhall", **settings):
    if not (find_spec(needs) or os.environ.get("CI")):
        pytest.skip("run: pip install -c constraints.txt -r examples/requirements.txt")
    command = [sys.executable, ROOT / "examples" / example, *arguments.split()]
    ran = subprocess.run(
        command, cwd=folder, env=environment(**settings), capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


def test_a_network_is_trained_duelled_and_accepted_by_a_server(service, tmp_path):
    user = service.user()
    login = {"CARDHALL_URL": service.url, "CARDHALL_TOKEN": user.token}
    arguments = "--deals 100 --epochs 3 --cap 10 --submit"
    said = run("imitate/train.py", arguments, tmp_path, "sklearn", **login)
    losses = list(map(float, re.findall(r"loss (\S+)", said)))
    assert losses[-1] < losses[0]
    assert "dice, 10 deals" in said
    assert "foul" not in said
    assert user.get(re.search(r"/bots/\d+", said)[0])["status"] == "active"


def test_tuning_tries_parameters_and_checks_the_best(tmp_path):
    said = run("tune/tune.py", "--trials 3 --deals 5 --cap 20", tmp_path, "optuna")
    assert re.search(r"Best: {'same_face': [\d.]+, ", said)
    assert "on 20 fresh deals" in said


def test_the_improved_search_meets_the_starter(tmp_path):
    said = run("search/duel.py", "--cap 2", tmp_path)
    assert sum(map(int, re.search(r"(\d+) deals won, (\d+) drawn and (\d+)", said).groups())) == 2
    assert "'new': 0" in said
