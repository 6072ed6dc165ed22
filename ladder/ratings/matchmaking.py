"""Chooses who plays next. The caller supplies the ladder's state, and queues the matches.

Each match is made for one bot, the one that needs it most, and opponents are then found for it.
Queued deals count as if they had been played, so asking again does not pile matches on one bot.
"""

import math
import random
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import combinations
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from referee.stats import ANCHOR_ELO, ELO_PER_LOGIT, MAX_ERROR, Z95, Floats, Rating

Mask: TypeAlias = NDArray[np.bool_]

_UNRATED = Rating(ANCHOR_ELO, ANCHOR_ELO - Z95 * MAX_ERROR, ANCHOR_ELO + Z95 * MAX_ERROR)
_DEAL_VARIANCE = 4 * ELO_PER_LOGIT**2  # Of a rating, after one decisive deal between equals.
_TOP_PLACES = 10
_FALL_OFF = 6  # Below the top places, interest falls with this power of a bot's best likely place.
_LEAST_INTEREST = 1e-3  # Deals grow with its square root, so this gives 1/30 of a leader's.
# A match has at most this many times the deals that its bot has had. Shorter matches save deals,
# as results redirect them sooner; longer ones save waiting when few bots compete for them.
_GROWTH_IN_A_CROWD, _GROWTH_ALONE = 1, 3
# A house bot whose interval is this many times as wide as its deals would give among equals wins or
# loses nearly all of them. More would only show what is already plain.
_FAR_FROM_THE_FIELD, _HOUSE_TRIAL_DEALS = 4, 400
# A costly bot meets only uploads that have this many deals and are rated above the anchor, and
# meets each for about this many. That rates it, and keeps it out of everyone else's way.
_DEALS_BEFORE_COSTLY, _DEALS_WITH_COSTLY = 200, 20
_DEALS_A_COSTLY_MATCH = 4  # Few enough that no newcomer waits long for the worker.
_FAR_MATCHES = 0.2  # The share of matches whose opponents are drawn without regard to strength.
_WORTH_EXPONENT = 8  # An opponent's chance is proportional to this power of its worth.


class Candidate(NamedTuple):
    """An active bot. `pending_deals` are those of its queued and running rated matches."""

    id: int
    owner: int
    house: bool
    rating: Rating | None
    deals: int
    pending_deals: int
    costly: bool = False
    """A house bot that thinks long. It has no matches of its own, and is seldom an opponent."""


class Policy(NamedTuple):
    """A bot rests once its interval is narrower than `rest_width` or it has played `rest_deals`."""

    seats: int
    rest_width: float = 50
    rest_deals: int = 4000
    first_deals: int = 20
    most_deals: int = 200


class Pairing(NamedTuple):
    """A match to queue, made for its first bot. `urgent` marks a new upload's first results."""

    bots: tuple[int, ...]
    deals: int
    urgent: bool


def is_resting(candidate: Candidate, policy: Policy, is_anchor: bool = False) -> bool:
    """Whether a bot needs no more matches of its own. It may still serve as an opponent.

    >>> anchor = Candidate(1, 0, True, Rating(1500, 1500, 1500, 20, error=80), 20, 0)
    >>> is_resting(anchor, Policy(seats=2), is_anchor=True)
    False
    """
    if candidate.costly or candidate.deals >= policy.rest_deals:
        return True
    if candidate.rating is None:
        return False
    width = _width(candidate.rating, is_anchor)
    if candidate.house and not is_anchor and candidate.deals >= _HOUSE_TRIAL_DEALS:
        among_equals = 2 * Z95 * math.sqrt(_DEAL_VARIANCE / candidate.deals)
        if width > _FAR_FROM_THE_FIELD * among_equals:
            return True
    return width < policy.rest_width


def next_pairings(
    candidates: Iterable[Candidate],
    met: Mapping[tuple[int, int], int],
    anchor: int,
    policy: Policy,
    count: int,
    chance: random.Random,
) -> list[Pairing]:
    """At most `count` matches, most needed first; none when all rest or wait for enough deals.

    `met` holds the deals so far, pending ones too, of each `(lower id, higher id)`.

    >>> bots = [Candidate(1, 0, True, None, 0, 0), Candidate(7, 3, False, None, 0, 0)]
    >>> next_pairings(bots, {}, 1, Policy(seats=2), 1, random.Random(0))
    [Pairing(bots=(7, 1), deals=20, urgent=True)]
    """
    if policy.seats < 2:
        raise ValueError(f"a rated match needs at least 2 seats, not {policy.seats}")
    if not 1 <= policy.first_deals <= policy.most_deals:
        raise ValueError(
            f"first_deals must be from 1 to most_deals ({policy.most_deals}), "
            f"not {policy.first_deals}"
        )
    matchmaker = _Matchmaker(sorted(candidates, key=lambda e: e.id), met, anchor, policy, chance)
    pairings: list[Pairing] = []
    while len(pairings) < count and (pairing := matchmaker.plan()):
        pairings.append(pairing)
    return pairings


def _width(rating: Rating, is_anchor: bool) -> float:
    """The interval's width. The anchor's is zero, so its error against nearby bots stands in."""
    return 2 * Z95 * rating.error if is_anchor else rating.high - rating.low


class _Matchmaker:
    """The ladder as arrays, one place for each candidate, updated as matches are planned."""

    def __init__(
        self,
        candidates: list[Candidate],
        met: Mapping[tuple[int, int], int],
        anchor: int,
        policy: Policy,
        chance: random.Random,
    ) -> None:
        self.policy, self.met, self.chance = policy, met, chance
        self.noise = np.random.default_rng(chance.getrandbits(64))
        self.newly_met: Counter[tuple[int, int]] = Counter()
        self.ids = [candidate.id for candidate in candidates]
        self.is_anchor = np.array([bot == anchor for bot in self.ids], bool)
        self.house = np.array([candidate.house for candidate in candidates], bool)
        self.costly = np.array([candidate.costly for candidate in candidates], bool)
        # Bots of one group never meet. An owner's bots are a group, and each house bot is its own.
        groups: dict[tuple[bool, int], int] = {}
        keys = ((e.house, e.id if e.house else e.owner) for e in candidates)
        self.group = np.array([groups.setdefault(key, len(groups)) for key in keys], int)
        self.played = np.array([candidate.deals for candidate in candidates], float)
        self.booked = self.played + [candidate.pending_deals for candidate in candidates]

        ratings = [candidate.rating or _UNRATED for candidate in candidates]
        self.elo = np.array([rating.elo for rating in ratings], float)
        error = np.array([rating.error for rating in ratings], float)
        width = np.array([_width(*row) for row in zip(ratings, self.is_anchor, strict=True)], float)
        self.variance = np.maximum(error, 1e-3) ** 2
        # The part of a bot's interval that only the anchor's deals can narrow.
        self.anchor_share = (1 - self.variance / np.maximum(width / (2 * Z95), 1e-3) ** 2).clip(0)
        self.may_play = np.array(
            [not is_resting(e, policy, e.id == anchor) for e in candidates], bool
        )
        shrink = (width / max(policy.rest_width, 1e-3)) ** 2
        enough = np.where(self.played > 0, 1.05 * self.played * shrink, np.inf)
        self.goal = np.minimum(np.maximum(enough, self.played + 1), policy.rest_deals)

        best_likely_elo = self.elo + 2 * error
        place = (
            1 + len(candidates) - np.searchsorted(np.sort(self.elo), best_likely_elo, side="right")
        )
        self.interest = ((_TOP_PLACES / place) ** _FALL_OFF).clip(_LEAST_INTEREST, 1)
        self.interest[self.house] *= _LEAST_INTEREST

    def plan(self) -> Pairing | None:
        while (wanting := self.may_play & (self.booked < self.goal)).any():
            # Booked deals will shrink a variance as the played ones did.
            variance = self.variance * (self.played + 1) / (self.booked + 1)
            need = self._need(wanting, variance)
            new = wanting & ~self.house & (self.booked < self.policy.first_deals)
            if urgent := bool(new.any()):
                turn = (self.booked + self.policy.first_deals) * self._owned(new)
                bot = int(np.where(new, turn, np.inf).argmin())
            else:
                bot = int(need.argmax())
            deals = self._length(bot, crowded=int(wanting.sum()) > _TOP_PLACES)
            if table := self._table(bot, deals, need, variance):
                if self.costly[table].any():
                    deals = min(deals, _DEALS_A_COSTLY_MATCH)
                self._book(table, deals)
                return Pairing(tuple(self.ids[seat] for seat in table), deals, urgent)
            self.may_play[bot] = False
        return None

    def _need(self, wanting: Mask, variance: Floats) -> Floats:
        """The information that one more deal gives on each bot, weighted by interest and owner."""
        deals = self.booked + self.policy.first_deals
        # A bot that wins or loses every deal keeps its huge variance however much it plays.
        gain = np.minimum(variance, 2 * _DEAL_VARIANCE / deals) / deals
        # The gain falls as 1 / deals², so an owner's bots together get the deals of one.
        need: Floats = wanting * self.interest * gain / self._owned(wanting) ** 2
        return need

    def _owned(self, among: Mask) -> Floats:
        """For each bot, how many of these its owner has; at least 1."""
        owned: Floats = np.bincount(self.group, among)[self.group].clip(1)
        return owned

    def _length(self, bot: int, crowded: bool) -> int:
        policy, booked = self.policy, self.booked[bot]
        growth = _GROWTH_IN_A_CROWD if crowded else _GROWTH_ALONE
        useful = min(growth * booked, self.goal[bot] - booked, policy.most_deals)
        return math.ceil(min(max(useful, policy.first_deals), policy.rest_deals - booked))

    def _table(self, bot: int, deals: int, need: Floats, variance: Floats) -> list[int] | None:
        """The bot and its opponents; None if the ladder cannot fill a table for it."""
        # An opponent's worth is the information gained on the bot, plus that gained on itself.
        noise = _DEAL_VARIANCE / deals
        worth = noise / (noise + variance)
        if self.chance.random() >= _FAR_MATCHES:
            worth += np.minimum(1, need / need[bot])
            worth[self.is_anchor] += 4 * self.anchor_share[bot]
            worth /= np.cosh(((self.elo - self.elo[bot]) / ELO_PER_LOGIT / 2).clip(-20, 20)) ** 2
        met = self._met(bot)
        worth /= 1 + 2 * met / (self.booked[bot] + deals)
        # The largest of log weights plus Gumbel noise is a draw in proportion to the weights.
        merit = _WORTH_EXPONENT * np.log(worth) + self.noise.gumbel(size=len(worth))
        merit[self.costly] = np.inf  # Or its wide interval would keep it from ever being chosen.
        if not self.booked[bot]:
            merit[self.is_anchor] = np.inf

        table = [bot]
        is_proven = self.played[bot] >= _DEALS_BEFORE_COSTLY and self.elo[bot] > ANCHOR_ELO
        may_meet_costly = is_proven and not self.house[bot]
        free = ~self.costly | (may_meet_costly & (met < _DEALS_WITH_COSTLY))
        free &= self.group != self.group[bot]
        while len(table) < self.policy.seats and free.any():
            table.append(int(np.where(free, merit, -np.inf).argmax()))
            free &= self.group != self.group[table[-1]]
        fillers = [s for s in table[1:] + table[:1] if self.house[s] and not self.costly[s]]
        missing = self.policy.seats - len(table)
        if len(table) < 2 or (missing and not fillers):
            return None
        return table + [fillers[turn % len(fillers)] for turn in range(missing)]

    def _met(self, bot: int) -> Floats:
        mine, ids = self.ids[bot], self.ids
        pairs = [(other, mine) for other in ids[:bot]] + [(mine, other) for other in ids[bot:]]
        return np.array([self.met.get(p, 0) + self.newly_met.get(p, 0) for p in pairs], float)

    def _book(self, table: list[int], deals: int) -> None:
        seated = sorted(set(table))
        self.booked[seated] += deals
        for one, other in combinations(seated, 2):
            self.newly_met[self.ids[one], self.ids[other]] += deals
