"""The narration marks every card and seat that it names, and nothing else."""

import pickle
import re

import pytest

from referee.errors import IllegalMoveError
from referee.games import get_game, joker, tiles
from referee.narration import join, mark_card, mark_cards, marks_of, phrase, remove_prefix
from referee.records.frames import game_frames
from tests.referee.test_every_game import every_game, records


def marked(text):
    return [(str(text)[start:end], value) for start, end, _, value in marks_of(text)]


@pytest.mark.slow
@every_game
def test_every_card_in_a_frame_is_marked(name):
    game = get_game(name)
    record = records(name, 1 if game.solitaire else game.bot_counts[-1])[1]
    frames = game_frames(record, 0, 0, record.results.games[0])["frames"]
    deck = {game.card_name(card) for zone in frames[0]["zones"].values() for card in zone[2:]}
    found = 0
    for frame in frames:
        for key in {"words", "others", "chance"} & frame.keys():
            rest = frame[key]
            for start, end, kind, value in reversed(frame.get("marks", {}).get(key, [])):
                spelling = {"card": game.card_name, "seat": "seat {}".format, "index": str}
                assert rest[start:end] == spelling.get(kind, str)(value)
                rest = rest[:start] + rest[end:]
                found += 1
            assert not set(re.split(r"[ ,:=]+", rest)) & {*deck, "seat"}, frame[key]
    assert found


def test_a_refusal_marks_its_cards():
    with pytest.raises(IllegalMoveError) as refusal:
        tiles.check_play([], ["R1", "R2", "R3"], [["R1", "R2", "R3"]], opened=False)
    assert marked(refusal.value) == [("R1", "R1"), ("R2", "R2"), ("R3", "R3")]
    assert marked(pickle.loads(pickle.dumps(refusal.value))) == marked(refusal.value)

    table = (("H5", "H6", "H7"),)
    view = joker.View(0, 1, ("S2", "C9"), table, (), 30, (2, 9), (True, False), 1, ())
    with pytest.raises(IllegalMoveError, match="C9 does not fit meld 0, since H5") as refusal:
        joker.after(view, ["add", 0, "C9"])
    assert [card for _, card in marked(refusal.value)] == ["C9", 0, "H5", "H6", "H7", "C9"]


def test_plain_text_has_no_marks_and_mixes_with_marked_text():
    assert marks_of("plays S14") == marks_of(None) == marks_of(ValueError()) == ()
    words = join("; ", [phrase("{} lays {}", "{}", mark_cards([1, 2], "🂡{}".format)), "passes"])
    assert words == "{} lays 🂡1 🂡2; passes"
    assert marked(words) == [("🂡1", 1), ("🂡2", 2)]
    assert marked(remove_prefix(words, "{} lays 🂡1 ")) == [("🂡2", 2)]
    assert remove_prefix(words, "other") is words


def test_a_phrase_needs_one_value_for_each_place():
    with pytest.raises(ValueError, match="zip"):
        phrase("{} and {}", mark_card("S1"))
