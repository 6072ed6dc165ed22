import random
from collections import Counter
from itertools import combinations

import pytest

from ladder.ratings.matchmaking import Candidate, Policy, is_resting, next_pairings
from referee.stats import Rating
from tests.ratings.simulated import ANCHOR, HOUSE_ELOS, Ladder, field, place_newcomer

HOUSE = [Candidate(bot, 0, True, None, 0, 0) for bot in range(3)]


def upload(bot, owner, deals=0, pending=0):
    error = 350 / max(deals, 1) ** 0.5
    rating = Rating(1500, 1500 - 2 * error, 1500 + 2 * error, deals, error) if deals else None
    return Candidate(bot, owner, False, rating, deals, pending)


def plan(candidates, seats=2, count=1, seed=0):
    return next_pairings(candidates, {}, ANCHOR, Policy(seats), count, random.Random(seed))


@pytest.mark.parametrize("seats", [2, 4])
def test_a_first_upload_plays_first_in_matches_that_grow(seats):
    pairings = plan([*HOUSE, upload(9, owner=0)], seats, count=3)
    assert [(p.bots[0], p.deals, p.urgent) for p in pairings] == [
        (9, 20, True),
        (9, 60, False),
        (9, 200, False),
    ]
    assert ANCHOR in pairings[0].bots
    assert all(len(set(p.bots)) == seats for p in pairings)


def test_a_house_bot_sits_twice_only_when_it_must():
    [pairing] = plan(HOUSE, seats=4)
    assert sorted(Counter(pairing.bots).values()) == [1, 1, 2]
    assert not pairing.urgent


@pytest.mark.parametrize("seats", [2, 4, 7])
def test_a_costly_bot_meets_only_proven_uploads_and_only_briefly(seats):
    master = Candidate(3, 0, True, None, 0, 0, costly=True)
    strong = upload(9, 1, deals=300)._replace(rating=Rating(1600, 1560, 1640, 300, 20))

    def with_master(*uploads):
        pairings = plan([*HOUSE, master, *uploads], seats, count=200)
        assert pairings
        return [pairing for pairing in pairings if master.id in pairing.bots]

    assert with_master() == with_master(upload(9, 1)) == with_master(upload(9, 1, 300)) == []
    pairings = with_master(strong)
    assert 0 < sum(pairing.deals for pairing in pairings) <= 20
    assert {(p.bots[0], p.deals, p.bots.count(master.id)) for p in pairings} == {(9, 4, 1)}


def test_no_table_is_made_when_none_can_be_filled():
    assert plan([]) == plan(HOUSE[:1]) == plan([upload(5, 1), upload(6, 1)]) == []
    assert plan([upload(5, 1), upload(6, 2)], seats=4) == []


@pytest.mark.parametrize("seats", [2, 3, 4, 7])
def test_tables_are_full_and_an_owners_bots_never_meet(seats):
    chance = random.Random(seats)
    for seed in range(20):
        uploads = [
            upload(bot, chance.randrange(4), chance.choice([0, 20, 500, 3990, 5000]))
            for bot in range(3, chance.randrange(4, 15))
        ]
        owner = {candidate.id: candidate.owner for candidate in uploads}
        pairings = plan(HOUSE + uploads, seats, 12, seed)
        assert pairings == plan(uploads[::-1] + HOUSE, seats, 12, seed)
        assert len(pairings) == 12
        for bots, deals, _ in pairings:
            owners = [owner[bot] for bot in bots if bot in owner]
            assert len(bots) == seats
            assert len(owners) == len(set(owners))
            assert 1 <= deals <= 200


def test_pending_deals_count():
    waiting = [bot._replace(pending_deals=4000) for bot in HOUSE]
    assert plan([*waiting, upload(9, 1, deals=400, pending=600)]) == []
    assert not plan([*waiting, upload(9, 1, pending=20)])[0].urgent


def test_resting():
    policy, point = Policy(2), Rating(1500, 1500, 1500, 100, error=35)
    assert not is_resting(upload(9, 1), policy)
    assert not is_resting(upload(9, 1, deals=700), policy)
    assert is_resting(upload(9, 1, deals=900), policy)
    assert is_resting(upload(9, 1, deals=700), Policy(2, rest_deals=700))
    assert not is_resting(Candidate(0, 0, True, point, 100, 0), policy, is_anchor=True)
    assert is_resting(
        Candidate(0, 0, True, point._replace(error=9), 100, 0), policy, is_anchor=True
    )


def test_only_a_house_bot_far_from_the_field_gives_up_on_a_narrow_interval():
    def rests(deals, half_width, house=True, is_anchor=False, rest_width=50):
        rating = Rating(200, 200 - half_width, 200 + half_width, deals, half_width / 2)
        return is_resting(
            Candidate(1, 0, house, rating, deals, 0), Policy(2, rest_width), is_anchor
        )

    assert rests(400, 300)
    assert not rests(399, 300)
    assert not rests(400, 130)
    assert not rests(400, 34, rest_width=10), "among equals it plays on, however fine the aim"
    assert not rests(400, 300, house=False)
    assert not rests(400, 300, is_anchor=True)


@pytest.mark.parametrize("seats", [2, 4])
@pytest.mark.parametrize(("bots", "centre"), [(3, 1500), (4, 1500), (12, 1500), (8, 2600)])
def test_the_ladder_comes_to_rest(seats, bots, centre):
    ladder, policy = Ladder(field(bots, 0, centre), seed=0, ties=0.3), Policy(seats)
    ladder.settle(policy, 4, most_deals=bots * (policy.rest_deals + policy.first_deals))
    assert all(is_resting(e, policy, e.id == ANCHOR) for e in ladder.candidates())
    assert ladder.play_round(policy, 4) == []


@pytest.mark.parametrize("seats", [2, 4])
def test_a_first_upload_is_placed_quickly(seats):
    for seed in range(5):
        deals, rounds = place_newcomer(Ladder(HOUSE_ELOS, seed, 0.3), 1450, Policy(seats), 2)
        assert deals <= 900
        assert rounds <= 3


def test_a_flood_of_uploads_does_not_hold_up_another_owner():
    flood = [upload(bot, owner=1) for bot in range(3, 50)]
    assert plan([*HOUSE, *flood, upload(99, owner=2)])[0].bots[0] == 99


def test_owners_get_like_shares_however_many_bots_they_have():
    uploads = [upload(bot, owner=1, deals=20) for bot in range(3, 11)] + [upload(99, 2, deals=20)]
    deals = Counter()
    for pairing in plan(HOUSE + uploads, count=12):
        deals[pairing.bots[0] == 99] += pairing.deals
    assert 0.5 < deals[True] / deals[False] < 2


@pytest.mark.slow
def test_deals_go_to_the_contenders_first():
    ladder = Ladder(field(100, seed=0), seed=0, ties=0.3)
    ladder.settle(Policy(2), 8, most_deals=10_000)
    order = sorted(range(3, 100), key=lambda bot: -ladder.elos[bot])
    best, worst = (sum(ladder.deals[bot] for bot in ten) for ten in (order[:10], order[-10:]))
    assert best > 5 * worst > 0


def test_opponents_are_many_and_some_are_far():
    ladder = Ladder(field(40, seed=2, spread=200), seed=2, ties=0.3)
    ladder.settle(Policy(2), 8)
    uploads = range(3, 40)
    opponents = Counter(bot for pair in ladder.met for bot in pair)
    far = (p for p in combinations(uploads, 2) if abs(ladder.elos[p[0]] - ladder.elos[p[1]]) > 250)
    assert min(opponents[bot] for bot in uploads) >= 4
    assert sum(ladder.met[pair] for pair in far) > 0.02 * ladder.total_deals


@pytest.mark.parametrize(
    ("policy", "cause"), [(Policy(1), "2 seats"), (Policy(2, first_deals=0), "first_deals")]
)
def test_a_bad_policy_names_its_cause(policy, cause):
    with pytest.raises(ValueError, match=cause):
        next_pairings(HOUSE, {}, ANCHOR, policy, 1, random.Random(0))
