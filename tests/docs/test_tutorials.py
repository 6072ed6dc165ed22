"""Each tutorial, as it is written, and what it promises to end in."""

import csv
import importlib.util
import re
import sys

import pytest

from tests.commands import ROOT
from tests.docs.reader import Reader
from tests.servers import require, wait_for

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]


@pytest.fixture
def reader(tmp_path):
    with Reader(tmp_path) as reader:
        yield reader


def tutorial(name):
    return (ROOT / f"docs/tutorials/{name}.md").read_text()


def ranked(reader, game, name):
    return wait_for(lambda: next((e for e in reader.site.board(game) if e["name"] == name), None))


def test_the_readme_s_example(reader):
    reader.run("cardhall serve\n")
    (reader.folder / ".venv").symlink_to(sys.prefix)
    reader.follow(re.search(r"(?s)## Try it\n(.+?)\n## ", (ROOT / "README.md").read_text())[1])
    assert ranked(reader, "rummy", "rummy_bot")["owner"] == "ada"
    with pytest.raises(AssertionError, match="is taken; if it is yours, leave out --new"):
        reader.run(f"cardhall login {reader.site.url} --name ada --new")


def test_your_first_bot(reader):
    reader.follow(tutorial("first-bot"))
    assert ranked(reader, "tiles", "mine")["elo"] > 1500


def test_train_a_bot(reader):
    require(importlib.util.find_spec("sklearn"), "scikit-learn, from examples/requirements.txt")
    reader.follow(tutorial("train-a-bot"))
    assert (reader.folder / "imitator/weights.npz").stat().st_size < 2**20


def test_run_a_graded_assignment(reader):
    reader.follow(tutorial("graded-assignment"))
    with (reader.folder / "grades.csv").open(encoding="utf-8-sig") as file:
        points = {row["student_id"]: float(row["points"]) for row in csv.DictReader(file)}
    assert points == {"001": 40, "002": 0}
    reader.run("cardhall contest show 1")
    assert "grades do not depend on the final" in reader.output


def test_add_your_own_game(reader):
    reader.follow(tutorial("your-own-game"))
    assert ranked(reader, "goofspiel", "matcher")["elo"] > 1500
    # The commands that talk to a server do not need its games on this machine.
    reader.run("""cardhall admin grant ada organiser
        cardhall contest create goofspiel Cup --deadline 2031-03-01T18:00Z
        cardhall contest edit 1 --name League
        cardhall leaderboard goofspiel""")
    assert "Contest 1: League (goofspiel" in reader.output
    assert "matcher" in reader.output


def test_the_reader_notices_a_failed_command_and_other_output(reader):
    with pytest.raises(AssertionError, match="no_such_game"):
        reader.follow("```sh\ncardhall new no_such_game\necho done\n```")
    with pytest.raises(AssertionError, match="Wrote"):
        reader.follow("```sh\ncardhall new rummy\n```\n```text\nAccepted\n```")
