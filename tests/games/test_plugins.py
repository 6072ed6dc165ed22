"""Games from CARDHALL_GAMES and from packages, in local play."""

import os
from collections import Counter
from itertools import permutations

import pytest

import cardhall as library
from cardhall.service.supervisor import _run_part
from referee.duel import DuelTerms
from referee.errors import GameError, InputError
from referee.games import NAMES, game_names, get_game, problems
from referee.learning import action_mask, encode, to_move
from referee.match import Match
from referee.records.replay import load
from referee.scoring import points
from referee.seatings import seatings
from referee.terminal import HumanPlayer
from tests.commands import cardhall, cardhall_json, write_bot
from tests.games.plugins import HEARTS, KUHN, PARTNERS, TRICKS, changed, offer, write_game
from tests.playing import play, sandboxed, scripted_console
from worker.queue.consumer import _stop_at_once_on_signals
from worker.seats.matches import play_sandboxed


def bidding(number):
    return f"def act(view): return {number}"


def test_the_examples_are_short():
    assert KUHN.count("\n") < 60
    assert (HEARTS / "rules.py").read_text().count("\n") < 150


@pytest.mark.slow
def test_one_file_gives_a_starter_the_sandbox_records_and_duels(tmp_path):
    here = {"cwd": tmp_path, "CARDHALL_GAMES": str(write_game(tmp_path, "kuhn", KUHN))}
    listed = cardhall_json("games", **here)["items"]
    assert {"name": "kuhn", "title": "Kuhn poker", "seats": [2], "source": "folder"} in listed
    advice = cardhall("new", "kuhn", **here).stdout.partition("Try it: cardhall ")[2].split()
    result = cardhall_json(*advice, "--deals", 5, "--record", "r.json", **here)
    assert not any(bot["fouls"] for bot in result["bots"])
    cardhall("replay", "r.json", "--verify", **here)
    assert "CARDHALL_GAMES" in cardhall("replay", "r.json", cwd=tmp_path, expect=2).stderr
    duel = cardhall_json("duel", "kuhn", "kuhn_bot.py", "house:random", "--cap", 9, **here)
    assert duel["deals"] == 9


@pytest.mark.slow
def test_an_installed_package_offers_its_game(tmp_path):
    write_game(tmp_path, "my_hearts", HEARTS)
    (info := tmp_path / "my_hearts-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: my_hearts\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[cardhall.games]\nhearts = my_hearts\nlost = no.such")
    run = cardhall("games", cwd=tmp_path)
    assert "package" in run.stdout.partition("hearts")[2]
    assert "lost cannot be played: its entry point" in run.stderr
    result = cardhall_json("play", "hearts", *["house:greedy"] * 4, "--deals", 1, cwd=tmp_path)
    assert not any(bot["fouls"] for bot in result["bots"])


def test_a_sandboxed_bot_gets_the_helpers_and_search_but_no_other_file(
    monkeypatch, tmp_path, fork_servers
):
    game = offer(monkeypatch, tmp_path, TRICKS)
    (tmp_path / "mine/solution.py").write_text("BEST = 1")
    bot = """
from referee.games.mine import View, rank
from referee.search import ismcts
try:
    import referee.games.mine.solution
except ImportError:
    def act(view: View):
        assert rank(view.hand[0]) > 1
        return ismcts(view, 3)
"""
    players = [sandboxed(fork_servers, each, "mine") for each in (bot, "random")]
    results = play_sandboxed(Match(game, 2, "1", 1), players)
    assert (results.fouls, len(results.games)) == ([], 2)


BROKEN = {
    "SyntaxError at rules.py, line 1": "def (",
    "ModuleNotFoundError at rules.py, line 1": "import nothing_of_the_kind",
    "SystemExit": "raise SystemExit",
    "defines no subclass": "",
    "must define payoffs": changed(KUHN, "def payoffs", "def scores"),
    "ValueError at rules.py, line 14": changed(KUHN, ', "S13"', ""),
    "without a gap": changed(KUHN, "    title", "    seats = (2, 4)\n    title"),
    "range that holds its default": changed(TRICKS, '"cards", 7', '"cards", 9'),
}


@pytest.mark.parametrize("message", BROKEN)
def test_a_broken_game_stops_only_itself(message, monkeypatch, tmp_path):
    folders = [write_game(tmp_path, "bad", BROKEN[message]), write_game(tmp_path, "good", KUHN)]
    monkeypatch.setenv("CARDHALL_GAMES", f" {folders[0]}/ , {folders[1]}/rules.py,")
    assert set(game_names()) >= {*NAMES, "good"}
    assert [message in problem for problem in problems()] == [True]
    with pytest.raises(InputError, match="bad cannot be played"):
        get_game("bad")


def test_a_folder_cannot_take_the_name_of_another_game(monkeypatch, tmp_path):
    assert offer(monkeypatch, tmp_path, KUHN, NAMES[0]).title != "Kuhn poker"
    assert "already has the name" in problems()[0]


@pytest.mark.parametrize("error", ["KeyError('S13')", "IllegalMoveError('S13')", "SystemExit"])
def test_an_exception_in_the_rules_is_no_foul_and_names_no_card(error, monkeypatch, tmp_path):
    source = changed(KUHN, "other = 1 - self.seat", f"raise {error}")
    offer(monkeypatch, tmp_path, f"from referee.errors import IllegalMoveError\n{source}")
    with pytest.raises(GameError, match=r"rules of mine failed: \w+ at rules.py, line 24$"):
        play("mine", ["random"] * 2)


@pytest.mark.parametrize("is_worker", [False, True])
@pytest.mark.parametrize("line", ["other = 1 - self.seat", "class Kuhn(Rules):"])
def test_a_signal_stops_a_process_that_is_inside_the_rules(line, is_worker, monkeypatch, tmp_path):
    indent = "" if line.startswith("class") else " " * 8
    source = changed(KUHN, line, f"signal.raise_signal(signal.SIGTERM)\n{indent}{line}")

    def part():
        if is_worker:
            _stop_at_once_on_signals()
        offer(monkeypatch, tmp_path, f"import signal\n{source}")
        play("mine", ["random"] * 2)
        os._exit(2)

    parent = os.getpid()
    if not (child := os.fork()):
        _run_part(parent, "test", part)
    assert os.waitpid(child, 0)[1] == 0


def test_an_illegal_move_is_a_foul_that_lists_the_legal_ones(monkeypatch, tmp_path):
    offer(monkeypatch, tmp_path, KUHN)
    foul = play("mine", [bidding([1]), "random"]).results.fouls[0]
    assert (foul.bot, foul.kind) == (0, "illegal_move")
    assert "the legal moves are 'check', 'bet'" in foul.message


def test_an_earlier_version_still_replays_and_a_new_option_changes_no_digest(monkeypatch, tmp_path):
    offer(monkeypatch, tmp_path / "old", KUHN)
    record = play("mine", ["random"] * 2, deals=5)
    later = """
from referee.rules import Option
Kuhn.options = [Option("ante", 1, range(1, 4))]
class Doubled(Kuhn):
    version = 2
    def payoffs(self):
        return [2 * each for each in super().payoffs()]
"""
    assert offer(monkeypatch, tmp_path, KUHN + later).rules_version == 2
    assert load(record.dump()).dump() == record.dump()


@pytest.mark.parametrize("count", [4, 6])
def test_any_two_bots_take_any_two_seats_equally_often(count):
    pairs = Counter(
        (one, other, seating[one], seating[other])
        for seating in seatings(count, partnerships=True)
        for one, other in permutations(range(count), 2)
    )
    assert (len(pairs), len(set(pairs.values()))) == ((count * (count - 1)) ** 2, 1)


@pytest.mark.slow
def test_partners_are_ranked_each_by_its_own_play(monkeypatch, tmp_path):
    offer(monkeypatch, tmp_path, PARTNERS)
    record = play("mine", list(map(bidding, [9, 5, 0, 3])))
    assert points(record.match, record.results) == [3, 2, 0, 1]
    assert load(record.dump()) == record
    new, old = (write_bot(tmp_path, bidding(number), f"{number}.py") for number in (5, 4))
    fill = write_bot(tmp_path, bidding(0))
    assert library.duel("mine", new, old, cap=3, fill=fill)["wins"] == 3


def test_a_duel_at_an_odd_table_favours_neither_bot(monkeypatch, tmp_path):
    game = offer(monkeypatch, tmp_path, changed(TRICKS, "(2, 3)", "(3, 2)"))
    terms = DuelTerms(game, "7")
    bots = {"new": "min", "old": "min", "house": "max"}
    sources = [f"def act(view): return {bots[role]}(view.legal)" for role in terms.roles]
    record = play("mine", sources, deals=10)
    scores = points(record.match, record.results)
    assert scores[0] == scores[terms.roles.index("old")]


def test_a_person_plays_by_name_or_number(monkeypatch, tmp_path):
    game = offer(monkeypatch, tmp_path, KUHN)
    console, shown = scripted_console(["raise", "BET", "#1"])
    record = play("mine", [HumanPlayer(game, console), "def act(view): return view.legal[1]"])
    assert [g.moves for g in record.results.games] == [["bet", "call"], ["bet", "fold"]]
    assert sum("Not allowed" in line for line in shown) == 1


def test_a_game_that_says_how_to_encode_gets_arrays_and_environments(monkeypatch, tmp_path):
    encoding = """
    @staticmethod
    def features(view):
        return [card in view.hand for card in DECK]

    @staticmethod
    def actions(view):
        return ["fold", "check", "call", "bet"]
"""
    view = offer(monkeypatch, tmp_path, KUHN + encoding).start("7", 2, {}).view(0)
    assert (encode(view).sum(), list(action_mask(view)), to_move(view, 3)) == (
        1,
        [0, 1, 0, 1],
        "bet",
    )
    pytest.importorskip("pettingzoo.test").api_test(library.env("mine"), 20)
