"""Duplicate deals, legs, fouls and their scoring."""

import ast
import sys
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import referee
from referee.bots.importer import _compile_repeatably
from referee.bots.log import Log
from referee.bots.trusted import TrustedPlayer
from referee.chance import deal_seed, shuffled
from referee.errors import InputError
from referee.games import get_game
from referee.match import Match
from referee.records.replay import load, positions
from referee.records.substitute import SubstitutePlayer, first_difference
from referee.scoring import OFFENDER, observe, points
from tests.commands import PLAIN_BOT
from tests.playing import play, program_of

RUMMY = get_game("rummy")


def fouling(callback, when="True"):
    """A bot that crashes in a callback. `when` may use `you`, and `first`, its first card."""
    return (
        "first = None\n"
        f"def check(name, you):\n    assert not (name == {callback!r} and ({when}))\n"
        "def powerup(you): check('powerup', you)\n"
        "def shutdown(you): check('shutdown', you)\n"
        "def newgame(you, hand):\n    global first\n    first = hand[0]\n"
        "    check('newgame', you)\n"
        "def phase0(you, round, hand, exposed):\n    check('phase0', you)\n    return 1\n"
        "def phase1(you, round, hand): return hand[0]\n"
        "def phase2(you, *rest): check('phase2', you)\n"
    )


def in_deals(*deals):
    """A condition that holds in seat 0 of these deals of seed 7."""
    cards = [RUMMY.start(deal_seed("7", deal), 2, {}).hands[0][0] for deal in deals]
    return f"you == 0 and first in {cards}"


def fouls(record):
    return [(f.deal, f.rotation, f.bot, f.stage) for f in record.results.fouls]


def score(record):
    return points(record.match, record.results)


def deals_of(record):
    return [next(positions(record.match, game))[0].zones() for game in record.results.games]


def test_the_shuffle_puts_every_card_everywhere_equally_often():
    orders = Counter(tuple(shuffled("abcd", str(seed), "deck")) for seed in range(4800))
    assert len(orders) == 24
    assert sum((count - 200) ** 2 / 200 for count in orders.values()) < 50  # χ², p = 0.001


def test_each_deal_is_played_once_for_each_rotation_block_by_block():
    record = play("rummy", ["greedy"] * 3, deals=3, block_size=2)
    assert [(game.deal, game.rotation) for game in record.results.games] == [
        *[(0, 0), (1, 0), (0, 1), (1, 1), (0, 2), (1, 2)],
        *[(2, 0), (2, 1), (2, 2)],
    ]
    assert [record.match.seating(turn) for turn in range(3)] == [[0, 1, 2], [1, 2, 0], [2, 0, 1]]
    dealt = deals_of(record)
    assert dealt[0] == dealt[2] == dealt[4] != dealt[1]


def test_a_deals_seed_deals_the_same_cards_alone():
    alone = play("rummy", ["greedy"] * 2, seed=deal_seed("7", 3))
    assert deals_of(alone)[0] == deals_of(play("rummy", ["greedy"] * 2, deals=4))[3]


def test_a_bot_remembers_across_a_leg_and_never_across_legs():
    counter = PLAIN_BOT + "games = []\ndef newgame(you, hand):\n games.append(1); print(len(games))"
    player = TrustedPlayer(RUMMY, program_of(RUMMY, counter), Log(4))
    play("rummy", [player, "greedy"], deals=3, block_size=2)
    assert player.log.text().split() == ["1", "2", "1", "2", "1", "1"]


@pytest.mark.slow
@pytest.mark.parametrize("seats", [2, pytest.param(3, marks=pytest.mark.slow)])
def test_a_bot_ties_exactly_with_its_own_copy(seats):
    bot = "import random\nown = random.Random()\n" + PLAIN_BOT.replace(
        "hand[0]", "hand[own.randrange(2) + random.randrange(2)]"
    )
    for program in (bot, "expert"):
        assert score(play("rummy", [program] * seats, deals=2)) == [seats - 1] * seats


def test_a_bots_random_calls_change_neither_the_deals_nor_its_opponent():
    meddler = "import random\n" + PLAIN_BOT.replace(
        "return 1", "random.seed(5); random.random(); return 1"
    )
    quiet, meddling = (play("rummy", [bot, "random"], deals=3) for bot in (PLAIN_BOT, meddler))
    assert quiet.digest() == meddling.digest()


def test_a_set_literal_keeps_its_order_whatever_strings_the_process_holds():
    for size in range(3, 30):
        source = f"order = list({ {f'never_seen_{size}_{n}' for n in range(size)} })"
        first, second = {}, {}
        exec(_compile_repeatably(source, "bot.py"), first)
        exec(_compile_repeatably(source, "bot.py"), second)
        assert first["order"] == second["order"]


def test_a_foul_loses_its_deal_and_the_bot_starts_again():
    record = play("rummy", [fouling("phase0", in_deals(1)), fouling("never")], deals=3)
    assert fouls(record) == [(1, 0, 0, "game")]
    assert len(record.results.games) == 6
    assert [seen.pattern for seen in observe(record.match, record.results)] == [
        (0, 0),
        (OFFENDER, 0),
        (0, 0),
    ]


def test_a_foul_in_an_observation_lands_on_its_own_deal():
    last_move = f"{in_deals(1)} and is_over"
    bot = fouling("phase2", last_move).replace(
        "def phase2(you, *rest): check",
        "def phase2(you, round, hand, who, *rest):\n"
        "    global is_over\n    is_over = (round, who) == (150, 1)\n    check",
    )
    record = play("rummy", [bot, PLAIN_BOT], deals=3)
    assert fouls(record) == [(1, 0, 0, "game")]
    assert len(record.results.games[1].moves) == 600


def test_the_other_pairs_get_no_result_and_two_offenders_tie():
    offender = fouling("phase0", in_deals(0))
    assert score(play("rummy", [offender, "greedy", "random"])) == [0, 1, 1]
    assert score(play("rummy", [offender, offender, "random"])) == [0.5, 0.5, 2]


@pytest.mark.parametrize("stage", ["powerup", "shutdown"])
def test_a_foul_in_powerup_or_shutdown_loses_the_legs_deals_as_one_event(stage):
    record = play("rummy", [fouling(stage, "you == 1"), "random"], deals=5, block_size=3)
    assert {foul.stage for foul in record.results.fouls} == {stage}
    assert list(observe(record.match, record.results)) == [((OFFENDER, 0), 3), ((OFFENDER, 0), 2)]


def test_three_fouls_lose_every_deal_that_still_lacks_a_rotation():
    bot = fouling("phase0", in_deals(1, 2, 3))
    early = play("rummy", [bot, fouling("never")], deals=6)
    assert (len(early.results.games), score(early)) == (4, [0, 6])
    # From the other seat the fouls come in the last leg, when deal 0 is already complete.
    late = play("rummy", [fouling("never"), bot], deals=6)
    assert (len(late.results.games), score(late)) == (10, [5.5, 0.5])


def test_in_the_solitaire_game_one_bots_fouls_do_not_stop_the_others():
    broken = "def discard(view): return 0\ndef meld(view): return 0"
    record = play("dice", [broken, "greedy"], deals=5)
    assert Counter(game.rotation for game in record.results.games) == {0: 3, 1: 5}
    assert score(record) == [0, 5]


misbehaviour = st.builds(
    fouling,
    st.sampled_from(["powerup", "newgame", "phase0", "phase2", "shutdown", "never"]),
    st.sampled_from(["you == 0", "(first or 0) % 3 == 1", "__import__('random').random() < 0.3"]),
)


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(st.lists(misbehaviour, min_size=1, max_size=2), st.integers(1, 5), st.integers(0, 99))
@pytest.mark.slow
def test_any_mix_of_fouls_is_scored_once_replays_and_recurs(bots, deals, seed):
    record = play("rummy", [*bots, "greedy"], seed=str(seed), deals=deals, block_size=4)
    assert sum(seen.deals for seen in observe(record.match, record.results)) == deals
    assert load(record.dump()) == record
    substitute = SubstitutePlayer(record, 0, TrustedPlayer(RUMMY, program_of(RUMMY, bots[0])))
    assert substitute.play() == []
    assert substitute.fouls == [foul for foul in record.results.fouls if foul.bot == 0]


def test_a_substitute_stops_where_it_differs_or_where_a_foul_does_not_recur():
    def difference(record, bot):
        return SubstitutePlayer(record, 0, TrustedPlayer(RUMMY, program_of(RUMMY, bot))).play()[0]

    clean = play("rummy", [PLAIN_BOT, "greedy"])
    changed = PLAIN_BOT.replace("hand[0]", "hand[round > 1]")
    assert difference(clean, changed).startswith("move 6 of deal 0, rotation 0 differs")
    assert first_difference(clean, play("rummy", [changed, "greedy"])).startswith(
        "move 6 of deal 0"
    )
    assert "no such foul" in difference(clean, fouling("phase0"))
    assert "did not recur" in difference(play("rummy", [fouling("powerup"), "greedy"]), PLAIN_BOT)


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ((8, "7", 1), "rummy seats 2 to 7 bots, but 8 were given"),
        ((2, "", 1), "a seed is"),
        ((2, "\udc80", 1), "a seed is"),
        ((2, "7", 0), "1 to 1,000,000 deals"),
        ((2, "7", 1, {"ranks": 3}), "no option 'ranks'; its options are: ace_high"),
    ],
)
def test_impossible_terms_are_refused(terms, cause):
    with pytest.raises(InputError, match=cause):
        Match(RUMMY, *terms)


@pytest.mark.slow
def test_what_runs_in_the_sandbox_needs_only_the_standard_library():
    root = Path(referee.__file__).parent
    host_only = {root / "bots/source.py", *root.glob("stats/*.py"), *root.glob("openspiel/*.py")}
    # The sandbox gives NumPy to a bot that imports it, as a master may, or referee.learning.
    with_numpy = {root / "learning.py", *root.glob("games/*/_house/master.py")}
    for path in set(root.rglob("*.py")) - host_only:
        allowed = {"referee", "numpy"} if path in with_numpy else {"referee"}
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                name = getattr(node, "module", None) or node.names[0].name
                assert name.split(".")[0] in {*sys.stdlib_module_names, *allowed}, path
