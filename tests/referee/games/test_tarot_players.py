"""Who sits at a French Tarot table: a person and the house bots."""

import re

import pytest

from referee.bots.program import Program
from referee.errors import IllegalMoveError
from referee.folders import game_file
from referee.games import get_game
from referee.games.tarot import parse
from referee.games.tarot._house import expert, greedy
from referee.games.tarot._terminal import TarotDialogue
from referee.terminal import Console, HumanPlayer
from tests.playing import play, scripted_console, share
from tests.referee.games.tarot_deals import built, run, taken

GAME = get_game("tarot")


@pytest.mark.parametrize("players", [3, 4, 5])
def test_a_person_plays_whole_games_and_a_refusal_costs_nothing(players):
    shown = []

    def ask(prompt):
        refused = shown[-1].startswith("Not allowed")
        shown.append(prompt)
        cards = re.findall(r"\b(?:[SHDCT]\d+|EX)\b", prompt)
        if not refused:
            return "t21 s14"
        if prompt.startswith("Your bid"):
            return " Garde " if "garde," in prompt else "p"
        if prompt.startswith("Discard"):
            return ", ".join(reversed(cards[: int(prompt.split()[1])])).lower()
        return cards[0].lower() if "which card" in prompt else ""

    person = HumanPlayer(GAME, Console(shown.append, ask))
    results = play("tarot", [person, *["greedy"] * (players - 1)]).results
    assert (results.fouls, len(results.games)) == ([], players)
    text = "\n".join(shown)
    for words in ("The dog is", "Discard", "slam", "On the table", "goes to seat", "and needs"):
        assert words in text
    assert ("Call which card" in text) == (players == 5)


def test_a_person_announces_a_slam_and_shows_a_handful():
    state = taken(built(run("T", 4, 21)), "garde_sans")
    ten = parse(run("T", 12, 21))
    console, shown = scripted_console(["maybe", "Y", "", ",".join(ten).lower(), "yes"])
    dialogue = TarotDialogue(console)
    with pytest.raises(IllegalMoveError, match="type y"):
        dialogue.read_move("slam", state.view(0))
    assert state.apply(dialogue.read_move("slam", state.view(0))) is True
    moves = [dialogue.read_move("handful", state.view(0)) for _ in range(3)]
    assert moves == [None, ten, parse(run("T", 4, 18))]
    assert "10 or 13 or 15" in shown[-1]
    state.apply(ten)
    told = [dialogue.tell(event, state.view(1)) for event in state.history[-2:]]
    assert told == ["Seat 0 announces a slam.", f"Seat 0 shows a handful: {' '.join(ten)}."]


@pytest.mark.parametrize("players", [3, 4, 5])
@pytest.mark.slow
def test_the_bots_never_foul(players):
    starter = Program({"starter.py": game_file(GAME, "starter.py").read_bytes()})
    for bot in (starter, "random", "greedy", "expert"):
        results = play("tarot", [bot] * players, deals=4).results
        assert results.fouls == []
        assert any(game.rounds for game in results.games)


@pytest.mark.parametrize("bot", [greedy, expert])
def test_the_house_bots_handle_a_hand_that_must_discard_trumps(bot):
    state = built(run("T", 1, 18), dog="T19 T20 T21 EX S14 S1")
    assert bot.bid(state.view(0)) != "pass"
    taken(state, "garde")
    assert state.apply(bot.discard(state.view(0))) == parse("S1 " + run("T", 2, 6))
    state.apply(False)
    assert len(state.apply(bot.handful(state.view(0)))) == 15


@pytest.mark.parametrize(("weaker", "stronger"), [("random", "greedy"), ("greedy", "expert")])
@pytest.mark.slow
def test_each_house_bot_beats_a_table_of_the_one_before(weaker, stronger):
    assert share(play("tarot", [stronger, *[weaker] * 3], deals=60)) > 0.55
