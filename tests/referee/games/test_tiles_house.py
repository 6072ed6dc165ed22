"""What the house bots of tile rummy are said to do."""

from pathlib import Path

import pytest

from referee.games.tiles import check_play
from referee.games.tiles._house import expert, greedy
from tests.playing import play, share
from tests.referee.games.tiles_positions import arranged

MANY = "K1 K3 K5 K7 K9 B1 B3 B5 B7 B9"
POOL = "O2 O4 O6 O8 O10 O12"


def placed(bot, state):
    expert.newgame(0, [])
    view = state.view(0)
    move = bot.turn(view)
    return move and " ".join(check_play(view.table, view.hand, move, view.opened))


def test_greedy_lays_and_extends_but_does_not_rearrange():
    state = arranged(["R5 R6 K1 K2 K3 B1 O1", MANY], "R1 R2 R3 R4")
    assert placed(greedy, state) == "K1 K2 K3 R5 R6"


@pytest.mark.parametrize(
    ("rack", "rival", "opened", "tiles"),
    [
        ("R5 K13", MANY, True, None),
        ("R5 K13", "K1", True, "R5"),
        ("R5 B1 O1", MANY, True, "B1 O1 R5"),
        ("K10 K11 K12 B2 B3 B4 O7", MANY, False, None),
        ("K10 K11 K12 B2 B3 B4 J R5", MANY, False, "K10 K11 K12"),
        ("K10 K11 K12 B2 B3 B4", MANY, False, "K10 K11 K12 B2 B3 B4"),
    ],
)
def test_expert_holds_back_until_the_end_is_near(rack, rival, opened, tiles):
    state = arranged([rack, rival], "R1 R2 R3 R4", pool=POOL, opened=opened)
    assert placed(expert, state) == tiles


@pytest.mark.slow
def test_sparring_beats_shedding_once_the_pool_is_empty():
    """The rival also hoards, and so is let out by whoever sheds first."""
    source = Path(expert.__file__).read_text()
    careless = source.replace("return spar(view)", "return best_play(view.table, view.hand)")
    assert share(play("tiles", ["expert", careless], deals=8)) > 0.75


@pytest.mark.parametrize(("seats", "play_on"), [(2, False), (3, True), (4, False)])
@pytest.mark.slow
def test_experts_never_foul_each_other(seats, play_on):
    record = play("tiles", ["expert"] * seats, deals=2, options={"play_on": play_on})
    assert record.results.fouls == []


@pytest.mark.parametrize("bots", [["greedy", "random"], ["expert", "greedy"]])
@pytest.mark.slow
def test_each_bot_beats_the_one_before(bots):
    assert share(play("tiles", bots, deals=10)) > 0.55
