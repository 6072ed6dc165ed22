"""What each game's samples must honour, and that they are uniform over the worlds that remain."""

from collections import Counter
from itertools import combinations, permutations
from random import Random

import pytest

from referee.errors import IllegalMoveError, InputError
from referee.games import get_game
from referee.games._dealing import Dealer
from referee.games.dice import cards_in_deck
from referee.games.joker._cards import PACK
from referee.games.rummy import is_winning
from referee.games.tarot import DECK, Play, largest_handful, parse
from referee.games.tarot._declarations import voids_the_deal
from referee.games.tarot._rules import TarotState
from referee.games.tiles._tiles import DECK as TILES
from referee.games.tiles._tiles import without
from referee.search import sample
from tests.referee.games.rummy_tables import cards, table
from tests.referee.games.tarot_deals import built, run, taken
from tests.referee.games.tiles_positions import arranged
from tests.referee.sizes import short_and_long, slow_unless


def assert_frequencies(draw, exact, each=12):
    """`exact` counts the ways to each outcome. The seed is fixed, so the test repeats."""
    rng, total = Random(1), sum(exact.values())
    samples = each * total // min(exact.values())
    seen = Counter(draw(rng) for _ in range(samples))
    assert set(seen) <= set(exact)
    assert len(exact) > 1
    expected = {outcome: samples * ways / total for outcome, ways in exact.items()}
    chi_squared = sum((seen[outcome] - mean) ** 2 / mean for outcome, mean in expected.items())
    # Wilson and Hilferty's bound, which a fair sampler passes 9,998 times in 10,000.
    freedom = len(exact) - 1
    assert chi_squared < freedom * (1 - 2 / (9 * freedom) + 3.5 * (2 / (9 * freedom)) ** 0.5) ** 3


def splits(cards, sizes):
    """Every way to deal the cards into hands of these sizes."""
    if not sizes:
        yield ()
        return
    for hand in combinations(cards, sizes[0]):
        for rest in splits([card for card in cards if card not in hand], sizes[1:]):
            yield (hand, *rest)


@short_and_long("cases", 6, 40)
def test_the_dealer_counts_and_deals_every_allowed_deal_alike(cases):
    chance, dealt = Random(cases), 0
    for _ in range(cases):
        sizes = [chance.randrange(3) for _ in range(chance.randint(3, 4))]
        allowed = [chance.randrange(2 ** len(sizes)) | 1 << chance.randrange(3) for _ in range(8)]
        deck = list(range(sum(sizes)))
        kinds = {holders: [c for c in deck if allowed[c] == holders] for holders in allowed}
        exact = Counter(
            deal
            for deal in splits(deck, sizes)
            if all(allowed[card] >> holder & 1 for holder, hand in enumerate(deal) for card in hand)
        )
        if not exact:
            with pytest.raises(InputError):
                Dealer(kinds, sizes)
            continue
        dealer = Dealer(kinds, sizes)
        assert dealer.deals == len(exact)
        if len(exact) > 1:
            assert_frequencies(lambda r, d=dealer: tuple(map(tuple, map(sorted, d.deal(r)))), exact)
            dealt += 1
    assert dealt


def leads_to(view, moves, hands, aside):
    """Whether the referee, given these hidden cards and the same moves, shows the same view."""
    hands, dog = list(map(list, hands)), list(view.dog or aside)
    for event in view.history:
        if type(event) is Play:
            hands[event.seat].append(event.card)
    if view.dog:
        hands[view.taker] = [card for card in (*hands[view.taker], *aside) if card not in dog]
    if len(set(map(len, hands))) > 1 or any(map(voids_the_deal, hands)):
        return False
    state = TarotState(hands, dog)
    try:
        for move in moves:
            state.apply(list(aside) if state.asked == "discard" else move)
    except IllegalMoveError:
        return False
    return state.view(view.you) == view


@pytest.mark.slow
@pytest.mark.parametrize(
    ("players", "seed", "left"),
    [(5, 1, 5), (5, 2, 5), *(slow_unless(False, n, s, 5) for n in (3, 4, 5) for s in range(3, 8))],
)
def test_tarot_samples_match_a_count_by_the_referee(players, seed, left):
    state, chance, moves = get_game("tarot").start(str(seed), players, {}), Random(seed), []
    contract = ("garde", "garde_sans")[seed % 2]
    while sum(map(len, state.hands)) > left:
        bid = contract if state.seat == 1 else "pass"
        moves.append(state.apply(bid if state.asked == "bid" else chance.choice(state.legal())))
    view = state.view(0)
    others, aside = state.hands[1:], state.dog + state.discard
    unseen = sorted(sum(others, aside), key=DECK.index)
    exact = Counter(
        deal
        for deal in splits(unseen, [*map(len, others), len(aside)])
        if leads_to(view, moves, [view.hand, *deal[:-1]], deal[-1])
    )

    def draw(rng):
        world = sample(view, rng)
        return tuple(map(tuple, (*world.hands[1:], world.dog + world.discard)))

    assert_frequencies(draw, exact)


def worlds(state, seat, count=60):
    rng = Random(1)
    return [sample(state.view(seat), rng) for _ in range(count)]


def test_a_taker_who_calls_a_queen_holds_the_kings():
    state = taken(built("S14 H14 D14 C14", players=5), "garde_sans", "S13")
    assert all({"S14", "H14", "D14", "C14"} <= set(w.hands[0]) for w in worlds(state, 1))


def test_a_discarded_trump_and_a_handful_are_honoured():
    state = built(run("T", 1, 18), dog="T19 T20 T21 EX S14 S1")
    taken(state, "garde", parse("S1 " + run("T", 2, 6)), False)
    shown = state.apply(largest_handful(state.view(0)))
    for world in worlds(state, 1):
        assert {*shown, "EX", "S14", "T21"} <= set(world.hands[0] + world.discard)
        assert not any(card[0] in "SHDC" and card[1:] != "14" for card in world.hands[0])


def test_no_sample_is_a_void_deal():
    state = built(run("T", 4, 21), dog="")
    assert not any(voids_the_deal(hand) for w in worlds(state, 0) for hand in w.hands)


def test_dice_deals_the_rest_of_the_deck_and_rolls_afresh():
    views = (get_game("dice").start(str(seed), 1, {"ranks": 3}).view(0) for seed in range(50))
    view = next(view for view in views if view.deck_size == 3)
    exact = Counter(permutations(cards_in_deck(view)))
    assert_frequencies(lambda rng: tuple(sample(view, rng).deck), exact)

    def next_roll(rng):
        world = sample(view, rng)
        world.apply(world.legal()[0])
        return world.view(0).roll

    assert_frequencies(next_roll, Counter(range(1, 7)), each=50)


def test_tiles_are_dealt_by_their_counts():
    state = arranged(["K1", "R5 B2"], pool="R5 O3 J")
    state.racks[0] = without(TILES, state.racks[1] + state.pool)
    view = state.view(0)
    exact = Counter(tuple(sorted(rack)) for rack in combinations(state.racks[1] + state.pool, 2))
    assert_frequencies(lambda rng: tuple(sorted(sample(view, rng).racks[1])), exact, each=30)


def test_rummy_keeps_what_was_taken_and_never_deals_a_hand_that_had_won():
    """Seat 1 takes six cards that a seventh would make a win, and holds one card unseen."""
    wanted = cards("2♦ 3♦ 4♦ 9♣ 9♥ 9♠")
    state = table("2♦ 3♦ 4♦ 9♣ 9♥ 9♠ K♣", "A♥ 3♥ 5♥ 7♣ J♣ Q♦ 6♠")
    for card in wanted:
        for move in (1, card, 0, state.hands[1][0]):
            state.apply(move)
    view = state.view(0)
    unseen = set(range(52)) - {*wanted, *view.hand, *view.pile}
    exact = Counter(card for card in unseen if not is_winning([*wanted, card]))
    assert len(exact) < len(unseen)

    def draw(rng):
        (card,) = set(sample(view, rng).hands[1]) - set(wanted)
        return card

    assert_frequencies(draw, exact)


def test_a_turned_stock_is_known_in_order():
    state = get_game("rummy").start("7", 2, {})
    for _ in range(45):
        state.apply(1)
        state.apply(state.hands[state.seat][0])
    for world in worlds(state, 0, 3):
        assert (world.stock, sorted(world.hands[1])) == (state.stock, sorted(state.hands[1]))


@pytest.mark.parametrize(
    ("seats", "rounds", "seed"), [(6, 20, 0), *(slow_unless(False, 6, 150, n) for n in range(3))]
)
def test_joker_is_sampled_after_many_shuffles_of_two_packs(seats, rounds, seed):
    state, chance = get_game("joker").start(str(seed), seats, {}), Random(seed)
    state.apply(state.hands[0][:2])
    while state.asked and state.rounds <= rounds:
        state.apply("stock")
        state.apply([[], chance.choice(state.hands[state.seat])])
    (world,) = worlds(state, 0, 1)
    assert world.view(0) == state.view(0)
    assert Counter(sum(world.hands, world.stock + world.pile)) == Counter(PACK * 2)


def test_joker_keeps_what_was_taken_and_draws_from_the_shuffled_discards():
    state = get_game("joker").start("7", 2, {})
    state.apply(state.hands[0][:2])
    while state.history[-1].action != "shuffle":
        state.apply("stock" if state.asked == "draw" else [[], state.hands[state.seat][-1]])
    state.apply([[], state.hands[state.seat][-1]])
    while (state.seat, state.asked) != (1, "draw"):
        state.apply("pile" if state.asked == "draw" else [[], state.hands[0][0]])
    known, stock = Counter(state.hands[1]), state.stock[:]
    state.apply("stock")
    view = state.view(0)
    assert Counter(PACK) == known + Counter([*stock, *view.hand, *view.pile])

    def draw(rng):
        (card,) = (Counter(sample(view, rng).hands[1]) - known).elements()
        return card

    assert_frequencies(draw, Counter(stock))
