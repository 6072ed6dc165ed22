"""French Tarot up to and through the tricks."""

import pytest

from referee.chance import shuffled
from referee.games.tarot import (
    BIDS,
    DECK,
    Discard,
    Dog,
    Handful,
    Play,
    Slam,
    half_points,
    is_ally,
    largest_handful,
    legal_cards,
    make_discard,
    parse,
    rank,
    suit,
    winning_card,
)
from referee.games.tarot._declarations import deal, voids_the_deal
from tests.playing import play
from tests.referee.games.tarot_deals import (
    built,
    finish,
    lay,
    random_positions,
    refusal,
    run,
    taken,
)

KINGS, QUEENS, KNIGHTS = (" ".join(f"{s}{rank}" for s in "SHDC") + " " for rank in (14, 13, 12))
LOW_SPADES = run("S", 1, 6)


def views(state):
    return [state.view(seat) for seat in range(state.players)]


@pytest.mark.parametrize(("players", "hand", "dog"), [(3, 24, 6), (4, 18, 6), (5, 15, 3)])
def test_the_deal(players, hand, dog):
    hands, rest = deal("7", players)
    assert ([len(cards) for cards in hands], len(rest)) == ([hand] * players, dog)
    assert (len(set(DECK)), sum(map(half_points, DECK))) == (78, 2 * 91)


def test_a_lone_t1_voids_the_deal():
    assert voids_the_deal(["S1", "T1"])
    assert not any(map(voids_the_deal, [["T1", "EX"], ["T1", "T2"], ["T2"], ["S1"]]))
    dealt_again = 0
    for seed in map(str, range(400)):
        first = [shuffled(DECK, seed, "deck 0")[seat:75:5] for seat in range(5)]
        hands, _ = deal(seed, 5)
        assert not any(map(voids_the_deal, hands))
        assert (hands != first) == any(map(voids_the_deal, first))
        dealt_again += hands != first
    assert dealt_again


def test_each_seat_bids_once_and_must_go_higher():
    state = built()
    assert [view.legal for view in views(state)] == [BIDS, (), (), ()]
    state.apply("garde")
    for bid in ("prise", "garde"):
        assert refusal(state, bid) == (
            f"{bid} is too low: a bid must be higher than garde; "
            "choose from pass, garde_sans, garde_contre"
        )
    assert "'S14' is not a bid" in refusal(state, "S14")
    for bid in ("pass", "garde_sans", "pass", False):
        state.apply(bid)
    assert (state.taker, state.contract, state.seat) == (2, "garde_sans", 0)


def test_all_passing_scores_nothing():
    state = taken(built(), "pass")
    assert (state.asked, state.payoffs()) == (None, [0, 0, 0, 0])


@pytest.mark.parametrize(
    ("hand", "lowest"),
    [
        ("S14 H14 D14 " + QUEENS, 14),
        (KINGS, 13),
        (KINGS + QUEENS, 12),
        (KINGS + QUEENS + KNIGHTS, 11),
    ],
)
def test_a_lower_card_is_called_only_when_holding_all_above_it(hand, lowest):
    state = taken(built(hand, players=5), "garde")
    view = state.view(0)
    assert set(view.legal) == {f"{s}{rank}" for s in "SHDC" for rank in range(lowest, 15)}
    assert view.dog == ()
    assert "choose from S14 H14 D14 C14" in refusal(state, f"S{lowest - 1}")
    assert "cannot be called" in refusal(state, "T21")


def test_the_partner_is_secret_until_the_called_card_falls():
    state = taken(built("S14 S1", "S2", "S3", "S4", "S5", players=5), "garde_sans", "S14", taker=2)
    assert [view.partner for view in views(state)] == [0, None, None, None, None]
    assert [is_ally(state.view(1), seat) for seat in range(5)] == [None, True, False, None, None]
    assert [is_ally(state.view(0), seat) for seat in range(5)] == [True, False, True, False, False]
    state.apply(False)
    state.apply(None)
    assert "may not be opened in the called suit" in refusal(state, "S1")
    lay(state, "S14")
    assert [view.partner for view in views(state)] == [0] * 5
    unit = finish(state).unit
    assert state.payoffs() == [unit, -unit, 2 * unit, -unit, -unit]


def test_the_called_suit_is_free_after_the_opening_lead():
    state = taken(built("EX", "S2", "S14", players=5), "garde_sans", "S14", False)
    assert lay(state, "EX S2").trick == ["EX", "S2"]


@pytest.mark.parametrize(
    ("hand", "dog", "contract", "who_knows"),
    [("S14", "", "garde_sans", [0]), ("", "S14", "garde", range(5)), ("", "S14", "garde_sans", [])],
)
def test_a_taker_who_holds_the_called_card_or_has_it_in_the_dog_is_alone(
    hand, dog, contract, who_knows
):
    state = taken(built(hand, dog=dog, players=5), contract, "S14")
    assert [view.you for view in views(state) if view.alone] == list(who_knows)
    if state.asked == "discard":
        state.apply(make_discard(state.view(0), []))
    unit = finish(state).unit
    assert state.payoffs() == [4 * unit, -unit, -unit, -unit, -unit]


@pytest.mark.parametrize("contract", BIDS[1:])
def test_only_prise_and_garde_show_the_dog(contract):
    state = taken(built(dog=LOW_SPADES), contract)
    shown = tuple(parse(LOW_SPADES)) if contract in ("prise", "garde") else ()
    assert {view.dog for view in views(state)} == {shown}
    assert (Dog(0, shown) in state.history) == bool(shown)
    assert len(state.view(0).hand) == 18 + len(shown)


@pytest.mark.parametrize(
    ("last", "reason"),
    [
        ("H14", "H14 is a king, which may never be discarded; choose from S1 S2"),
        ("T1", "T1 is an oudler"),
        ("T21", "T21 is an oudler"),
        ("EX", "EX is an oudler"),
        ("T14", "a trump may be discarded only when unavoidable, and S6"),
        ("H1", "H1 is not in"),
        ("S1", "S1 is in the discard twice"),
        ("", "the discard is 6 cards, not 5"),
    ],
)
def test_a_bad_discard(last, reason):
    state = taken(built("H14 T1 T14 T21 EX", "H1", dog=LOW_SPADES), "prise")
    assert reason in refusal(state, parse(run("S", 1, 5) + last))


def test_only_the_taker_sees_the_discard():
    state = taken(built(dog=LOW_SPADES), "garde", parse(LOW_SPADES), taker=1)
    assert [len(view.discard) for view in views(state)] == [0, 6, 0, 0]
    assert state.history[-1] == Discard(1, ())


def test_a_discarded_trump_is_shown_and_counts_towards_the_largest_handful():
    state = taken(built(KINGS + run("T", 2, 15), dog=run("S", 1, 5) + "T16"), "garde")
    assert "S5 could go before T2 T3" in refusal(state, parse(run("S", 1, 4) + "T2 T3"))
    assert make_discard(state.view(0), ["T9", "T9", "T8"]) == parse(run("S", 1, 5) + "T9")
    state.apply(parse(run("S", 1, 5) + "T2"))
    assert (state.history[-1], state.view(1).discard) == (Discard(0, ("T2",)), ("T2",))
    state.apply(False)
    assert "only towards a handful of 15" in refusal(state, parse(run("T", 2, 14)))
    assert largest_handful(state.view(0)) == parse(run("T", 2, 16))
    state.apply(parse(run("T", 2, 16)))
    assert state.history[-1] == Handful(0, tuple(parse(run("T", 2, 16))))


def test_a_taker_who_announces_a_slam_leads():
    state = taken(built(), "garde_sans", taker=2)
    assert "True to announce" in refusal(state, "yes")
    state.apply(True)
    assert (state.seat, state.history[-1], state.view(1).slam) == (2, Slam(2), True)


@pytest.mark.parametrize(
    ("cards", "reason"),
    [
        (run("T", 2, 10), "exactly 10, 13 or 15 trumps, not 9; you hold T2 T3"),
        (run("T", 2, 12), "not 11"),
        (run("T", 2, 10) + "S1", "only trumps and the Excuse, not S1"),
        (run("T", 2, 10) + "T21", "T21 is not in"),
        (run("T", 2, 10) + "T2", "twice"),
        (run("T", 2, 10) + "EX", "only if no trump stays hidden"),
    ],
)
def test_a_false_handful(cards, reason):
    state = taken(built(run("T", 2, 13) + "EX " + run("S", 1, 5)), "garde_sans", False)
    assert reason in refusal(state, parse(cards))
    assert state.apply(largest_handful(state.view(0))) == parse(run("T", 2, 13) + "EX")


def test_every_seat_is_asked_for_a_handful_just_before_its_first_card():
    state, asked = taken(built(), "garde_sans", False), []
    for _ in range(12):
        asked.append((state.seat, state.asked))
        state.apply(state.view(state.seat).legal[0] if state.asked == "play" else None)
    assert asked[:8] == [(seat, name) for seat in range(4) for name in ("handful", "play")]
    assert {name for _, name in asked[8:]} == {"play"}


@pytest.mark.parametrize(
    ("hand", "trick", "legal"),
    [
        ("S1 H2 T3 EX", "", "S1 H2 T3 EX"),
        ("S1 H2 T3 EX", "S9", "S1 EX"),
        ("S1 S14 T3", "S9 T2", "S1 S14"),
        ("H2 T3 T9", "S9", "T3 T9"),
        ("H2 T3 T9", "S9 T5 S1", "T9"),
        ("H2 T3 T9", "S9 T5 T10", "T3 T9"),
        ("H2 T3 T9", "T5", "T9"),
        ("H2 D3 EX", "T5", "H2 D3 EX"),
        ("H2 D3", "S5", "H2 D3"),
        ("S1 H2 T3", "EX", "S1 H2 T3"),
        ("S1 H2 T3", "EX H9", "H2"),
        ("S1 T3 T9", "EX T5", "T9"),
    ],
)
def test_legal_cards(hand, trick, legal):
    assert legal_cards(parse(hand), parse(trick)) == parse(legal)


def test_a_broken_duty_names_the_rule_and_what_was_allowed():
    hands = "S9", "S1 " + run("H", 1, 14) + "T2 T3 T4", run("D", 1, 14) + "T5 T10 T11 T12"
    state = built(*hands, run("C", 1, 14) + "T6 T7 T8 T20")
    lay(taken(state, "garde_sans", False), "S9").apply(None)
    assert refusal(state, "T2").endswith("you must follow suit in spades; choose from S1")
    assert refusal(state, "S9") == "S9 is not in the hand; choose from S1"
    assert refusal(state, ["S1"]) == "['S1'] is not a card; choose from S1"
    lay(state, "S1").apply(None)
    assert "with no spades you must play a trump; choose from T5 T10" in refusal(state, "D1")
    lay(state, "T10").apply(None)
    assert refusal(state, "T6").endswith("you must overtrump T10; choose from T20")
    assert lay(state, "T20").seat == 3


@pytest.mark.parametrize(
    ("trick", "winner"),
    [("S2 H14 S10 S9", "S10"), ("S14 T2 T10 T9", "T10"), ("EX H1 S14", "H1"), ("T1 EX S14", "T1")],
)
def test_the_winning_card(trick, winner):
    assert winning_card(parse(trick)) == winner


@pytest.mark.parametrize("bad", ["S15", "T22", "T0", "S01", "X3", "14S"])
@pytest.mark.parametrize(
    "helper", [parse, suit, rank, half_points, lambda card: legal_cards([card], [])]
)
def test_helpers_name_what_is_not_a_card(helper, bad):
    with pytest.raises(ValueError, match=f"'{bad}' is not a card"):
        helper(bad)


def test_an_illegal_move_is_a_foul_that_names_the_rule():
    bot = "def bid(view): return 'prise'\ncall = discard = play = bid\n"
    foul = play("tarot", [bot] * 3).results.fouls[0]
    assert foul.kind == "illegal_move"
    assert "prise is too low" in foul.message


@pytest.mark.parametrize("players", [3, 4, 5])
def test_a_play_out_is_a_deal_that_the_referee_accepts(players):
    """Its cards are not checked as they are played, so this plays them again through `apply`."""
    for seed in range(3):
        for number, state in enumerate(random_positions(players, seed)):
            if state.asked not in ("handful", "play") or (state.tricks and number % 7):
                continue
            world, checked = state.copy(), state.copy()
            world.play_out(None)
            for event in world.history[len(state.history) :]:
                if type(event) is Play:
                    if checked.asked == "handful":
                        checked.apply(None)
                    checked.apply(event.card)
            assert (world.view(0), world.rounds) == (checked.view(0), checked.rounds)
