"""Tries its likeliest moves in the same sampled deals, and makes the one that scores most.

Early in a deal a few dozen play-outs tell little. So each card starts from an estimate, a weighted
sum of its features, which bench/fit_tarot_master.py fits to the results of many more play-outs.
"""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from typing import Any, cast

from referee.games.tarot import (
    BIDS,
    DECK,
    Play,
    View,
    half_points,
    is_ally,
    largest_handful,
    make_discard,
    rank,
    suit,
    winning_card,
)
from referee.games.tarot.strategy import CardCounter
from referee.search import legal_moves, sample

CARDS_AS_TAKER, CARDS_OTHERWISE = 10_000, 3000
"""How many cards its play-outs may lay for one decision among four. A taker's count for more."""
DISCARDS_TRIED = 8
TRUST = 25
"""A card's estimate counts as much as this many play-outs."""
DOUBT = 2.5
"""A card whose estimate is more than this many points below the best is not tried."""
MAKING = {"prise": 14, "garde": 6, "garde_sans": 14, "garde_contre": 14}
"""What making the contract is worth beside the margin, in card points.

A deal is won by outscoring the others with the same cards. They mostly play a garde, which only a
better margin beats. Any other contract stands or falls by being made.
"""

FORECAST = {
    "base": (-46.8, -54.8, -16.3), "rival": (-0.4, -2.1, 0.8),
    "garde_sans": (-11.5, -12.8, -4.5), "garde_contre": (-18.0, -16.2, -9.6),
    "T1": (12.2, 12.5, 5.3), "T21": (9.4, 11.2, 9.4), "EX": (10.3, 11.6, 8.4),
    "trumps": (2.86, 3.49, 1.28), "height": (1.61, 2.63, 3.55), "guards": (-0.75, -0.63, 0),
    "14": (4.5, 5.3, 4.5), "13": (2.8, 2.5, 0.2), "12": (1.3, 0.6, 0.7), "11": (0.1, 0.4, 0.5),
    "longest": (1.02, 1.49, -1.02), "shortest": (-0.85, -0.34, -0.6),
}  # fmt: skip
"""A contract's margin among 3, 4 and 5, from bench/fit_tarot.py. Play-outs do no better."""
MARGIN_TO_BID = {
    "prise": (-2, -4, 0),
    "garde": (0, 0, 2),
    "garde_sans": (3, 2, 7),
    "garde_contre": (12, 12, 12),
}
"""The forecasts are of the expert's play, and a thin hand does better when all others pass."""
USUAL_COUNT = {3: 42, 4: 36, 5: 29}
"""About the least point count of a taker, by the number of players."""
TAKERS_TRIED = 3
"""A defender samples up to this many deals to find one that explains the taker's bid."""

RANK = {card: rank(card) for card in DECK}
POINTS = {card: half_points(card) // 2 for card in DECK}
COUNT = {
    **{card: {14: 5, 13: 3, 12: 1}.get(RANK[card], 0) for card in DECK},
    **{card: 2 + (RANK[card] > 15) for card in DECK if suit(card) == "T"},
    "T1": 7,
    "T21": 14,
    "EX": 9,
}


def act(view: View) -> Any:
    rng = random.Random(random.getrandbits(64))
    if view.asked == "bid":
        return choose_bid(view)
    if view.asked == "slam":
        return False
    if view.asked == "handful":
        return largest_handful(view) if view.you in (view.taker, view.partner) else None
    budget = (CARDS_AS_TAKER if view.you == view.taker else CARDS_OTHERWISE) * view.players // 4
    play_outs = budget // (view.players * len(view.hand) + 30)
    if view.asked == "call":
        return best_move(view, view.legal, [0.0] * len(view.legal), 2 * play_outs, rng)
    if view.asked == "discard":
        worths = {cards: discard_worth(view, cards) for cards in discards(view)}
        best = sorted(worths, key=worths.__getitem__, reverse=True)[:DISCARDS_TRIED]
        return list(best_move(view, best, [worths[cards] for cards in best], 5 * play_outs, rng))
    if len(view.legal) == 1:
        return view.legal[0]
    position = Position(view)
    weights = WEIGHTS.get(position.situation, {})
    estimates = {
        card: sum(weights.get(name, 0) * value for name, value in position.features(card).items())
        for card in position.distinct_cards()
    }
    least = max(estimates.values()) - DOUBT * (1 if len(view.hand) > 7 else 3)
    cards = [card for card, estimate in estimates.items() if estimate >= least]
    return best_move(view, cards, [estimates[card] for card in cards], play_outs, rng)


def point_count(cards: Sequence[str]) -> int:
    return sum(map(COUNT.__getitem__, cards))


def at_risk(view: View, card: str) -> int:
    """The points of a court card that a higher one in another hand could take."""
    higher = {f"{card[0]}{each}" for each in range(RANK[card] + 1, 15)}
    return POINTS[card] if higher.difference(view.hand, [view.called]) else 0


def discards(view: View) -> Iterator[tuple[str, ...]]:
    """The listed ones, and those that empty up to two suits and then save court cards."""
    yield from map(tuple, cast(list[list[str]], legal_moves(view)))
    length = Counter(card[0] for card in view.hand)
    rest = sorted(view.legal, key=lambda c: (-at_risk(view, c), length[c[0]], RANK[c]))
    for emptied in ("", *"SHDC", *combinations("SHDC", 2)):
        wishes = [card for card in rest if card[0] in emptied] + rest
        yield tuple(sorted(make_discard(view, wishes), key=DECK.index))


def discard_worth(view: View, cards: Sequence[str]) -> float:
    """Roughly, in card points: short suits are for ruffing, and a long one draws trumps."""
    kept = [card for card in view.hand if card not in cards]
    length = {letter: sum(card[0] == letter for card in kept) for letter in "SHDC"}
    shape = [length[letter] - (f"{letter}14" in kept) for letter in "SHDC"]
    saved = sum(at_risk(view, card) for card in cards)
    voids = sum(not n for n in length.values())
    return 1.5 * voids + shape.count(0) + 0.4 * (shape.count(1) + max(shape) + saved)


def choose_bid(view: View) -> str:
    """The highest bid that should be made by enough."""
    trumps = [RANK[card] for card in view.hand if card[0] == "T"]
    lengths = [sum(card[0] == letter for card in view.hand) for letter in "SHDC"]
    features = {
        **Counter(card[1:] if card[0] in "SHDC" else card for card in view.hand),
        "base": 1,
        "rival": BIDS.index(view.contract or "pass"),
        "trumps": len(trumps),
        "height": sum((each / 21) ** 2 for each in trumps),
        "guards": len(trumps) * (1 in trumps),
        "longest": max(lengths),
        "shortest": min(lengths),
    }
    weights = {name: each[view.players - 3] for name, each in FORECAST.items()}
    margin = sum(weights.get(name, 0) * value for name, value in features.items())
    for level in reversed(view.legal[1:]):
        if margin + weights.get(level, 0) >= MARGIN_TO_BID[level][view.players - 3]:
            return level
    return "pass"


def likely_world(view: View, rng: random.Random) -> Any:
    taker = view.taker
    if taker is None or taker == view.you:
        return sample(view, rng)
    played = [event.card for event in view.history if type(event) is Play and event.seat == taker]
    needed = USUAL_COUNT[view.players] + point_count(view.dog) - point_count(played)
    best, most = None, -1
    for _ in range(TAKERS_TRIED):
        world = sample(view, rng)
        if (count := point_count(world.view(taker).hand)) > most:
            best, most = world, count
        if count >= needed:
            break
    return best


def result(world: Any, seat: int, move: Any, rng: random.Random) -> float:
    """The seat's side's card points after the move, with the bonuses scaled down."""
    trial = world.copy()
    trial.apply(move)
    trial.play_out(rng)
    end = trial.view(seat)
    score = end.history[-1]
    points: float = score.margin + 10 * score.petit + MAKING[end.contract] * (score.margin >= 0)
    return points if seat in score.attack else -points


def best_move(
    view: View, moves: Sequence[Any], estimates: list[float], play_outs: int, rng: random.Random
) -> Any:
    """Successive halving: each round spends as many play-outs on half as many moves."""
    totals = {number: TRUST * estimate for number, estimate in enumerate(estimates)}
    rounds = (len(moves) - 1).bit_length()
    for _ in range(rounds):
        for _ in range(max(1, play_outs // rounds // len(totals))):
            world = likely_world(view, rng)
            for number in totals:
                totals[number] += result(world, view.you, moves[number], rng)
        ranked = sorted(totals, key=totals.__getitem__, reverse=True)
        totals = {number: totals[number] for number in ranked[: (len(ranked) + 1) // 2]}
    return moves[next(iter(totals))]


class Position:
    """Describes each card that can be played, by what the seat knows."""

    def __init__(self, view: View) -> None:
        self.view, self.counter = view, CardCounter(view)
        self.others = [(view.you + step) % view.players for step in range(1, view.players)]
        self.allies = {view.you, *(seat for seat in self.others if is_ally(view, seat))}
        self.foes = [seat for seat in self.others if seat not in self.allies]
        self.led = next((card[0] for card in view.trick if card != "EX"), "")
        self.ranks = {s: [RANK[card] for card in view.hand if card[0] == s] for s in "SHDCT"}
        self.stake = sum(POINTS[card] for card in view.trick if card != "EX")
        self.stake += 6 * ("T1" in view.trick)
        self.petit_out = any(self.counter.may_hold(seat, "T1") for seat in self.foes)
        self.foe_trumps = max(self.counter.count_possible(seat, "T") for seat in self.foes)
        first = view.legal[0][0]
        kind = "trump" if first == "T" else "follow" if first == self.led else "throw"
        side = "attack" if view.you in (view.taker, view.partner) else "defence"
        self.situation = f"{side} {kind if self.led else 'lead'}"

    def distinct_cards(self) -> list[str]:
        """The legal cards, less those that equal the next lower one in power and in points."""
        legal, rivals = self.view.legal, {*self.counter.out, *self.view.trick}
        cards = [legal[0]]
        for lower, card in pairwise(legal):
            between = (f"{card[0]}{each}" for each in range(RANK[lower] + 1, RANK[card]))
            if (lower[0], POINTS[lower]) != (card[0], POINTS[card]) or rivals.intersection(between):
                cards.append(card)
        return cards

    def has(self, seat: int, letter: str, above: int = 0) -> float:
        """Roughly the chance that the seat has such a card."""
        places = sum(not self.counter.is_void(other, letter) for other in self.others)
        share = (1.4 if letter == "T" else 0.6) if seat == self.view.taker else 1
        chance = min(1, share / max(1, places)) if places > 1 else 0.95
        return 1 - (1 - chance) ** self.counter.count_possible(seat, letter, above)

    def ruffs(self, seat: int, letter: str) -> float:
        return (1 - self.has(seat, letter)) * self.has(seat, "T")

    def chance(self, card: str) -> float:
        """Roughly the chance that our side takes the trick."""
        view, trick = self.view, [*self.view.trick, card]
        if not (best := winning_card(trick)):
            return 0.0
        led = self.led or card[0]
        chance = float((view.leader + trick.index(best)) % view.players in self.allies)
        for seat in self.others[: view.players - len(trick)]:
            beats = self.has(seat, best[0], RANK[best])
            if led != "T":
                follows = self.has(seat, led)
                beats = beats * (1 - follows) if best[0] == "T" else beats + self.ruffs(seat, led)
            chance += beats * ((seat in self.allies) - chance)
        return chance

    def features(self, card: str) -> dict[str, float]:
        view, letter, height = self.view, card[0], RANK[card]
        early, chance = len(view.hand) / 18, self.chance(card)
        found = {"win": chance, "win_stake": chance * self.stake, "win_early": chance * early}
        if card == "EX":
            return found | {"ex": 1, "ex_early": early, "ex_last": len(view.hand) == 2}
        ranks, higher_out = self.ranks[letter], self.counter.count_out(letter, height)
        found["takes"] = bool(self.led) and winning_card([*view.trick, card]) == card
        if letter == "T":
            found |= {
                "trump_power": 1 / (1 + higher_out),
                "trump_power_early": early / (1 + higher_out),
                "trump_height": height / 21,
                "hunt": self.petit_out * chance,
                "hunt_t21": self.petit_out and height == 21,
            }
            if height == 1:
                spare = max(-3, min(3, len(ranks) - self.foe_trumps * 0.6))
                found |= {"petit": 1, "petit_win": chance, "petit_spare": spare}
        else:
            points, others_ruff = POINTS[card], max(self.ruffs(s, letter) for s in self.foes)
            found |= {
                "points": points,
                "points_win": points * chance,
                "points_early": points * early,
                "points_ruffed": points * others_ruff,
                "points_top": points * (not higher_out),
                "top": not higher_out,
                "top_safe": not higher_out and not self.foe_trumps,
                "height": height / 14,
                "last": len(ranks) == 1,
                "bares": len(ranks) == 2 and height < ranks[1] > 11,
                "length": len(ranks) / 4,
            }
        return found if self.led else found | self.lead_features(letter)

    def lead_features(self, letter: str) -> dict[str, float]:
        view, ranks, trumps = self.view, self.ranks[letter], len(self.ranks["T"])
        if letter == "T":
            return {
                "draw": 1,
                "draw_early": len(view.hand) / 18,
                "draw_length": trumps / (trumps + self.foe_trumps),
                "draw_none_out": not self.foe_trumps,
                "draw_hunting": self.petit_out,
                "draw_with_petit": ranks[0] == 1,
            }
        foe_ruffs = max(self.ruffs(seat, letter) for seat in self.foes)
        allies = (seat for seat in self.others if seat in self.allies)
        courts_out = self.counter.count_out(letter, 10) / 4
        return {
            "foe_ruffs": foe_ruffs,
            "foe_ruffs_courts": foe_ruffs * courts_out,
            "foe_ruffs_petit": foe_ruffs * self.petit_out,
            "ally_ruffs": max((self.ruffs(seat, letter) for seat in allies), default=0),
            "courts_out": courts_out,
            "courts_out_foe_last": courts_out * (self.others[-1] in self.foes),
            "suit_out": self.counter.count_out(letter) / 10,
            "under_king": ranks[-1] == 14,
            "under_queen": ranks[-1] == 13,
            "called": view.called is not None and view.called[0] == letter,
        }


WEIGHTS: dict[str, dict[str, float]] = {
    "attack follow": {
        "bares": 0.57, "ex": -0.03, "ex_early": -0.23, "height": -0.48, "last": 0.74,
        "length": -0.38, "points": -0.86, "points_early": -0.17, "points_ruffed": 0.92,
        "points_win": 1.12, "takes": 0.11, "top": -0.18, "top_safe": -0.92, "win": 2.88,
        "win_early": -0.32, "win_stake": 1.19,
    },
    "attack lead": {
        "ally_ruffs": 0.58, "bares": 0.06, "called": 0.26, "courts_out": 1.57,
        "courts_out_foe_last": -0.19, "draw": -1.81, "draw_early": 1.6, "draw_hunting": -0.11,
        "draw_length": 1.67, "draw_none_out": -1.61, "draw_with_petit": 0.58, "ex": -0.68,
        "ex_early": -0.67, "foe_ruffs": 1.04, "foe_ruffs_courts": -0.39, "foe_ruffs_petit": -0.47,
        "height": -0.49, "hunt": 1.45, "hunt_t21": 0.05, "length": 0.33, "petit": -14.65,
        "petit_spare": -0.61, "petit_win": 9.13, "points": -1.87, "points_early": 0.86,
        "points_ruffed": 0.7, "points_top": 0.65, "points_win": 1.16, "suit_out": -0.51, "top": 0.3,
        "top_safe": 0.86, "trump_height": -2.36, "trump_power": 2.37, "trump_power_early": -2.38,
        "under_king": -2.04, "under_queen": -0.4, "win": 2.59, "win_early": -2.25,
    },
    "attack throw": {
        "bares": 0.03, "height": 0.15, "last": -0.03, "length": 0.28, "points": -0.68,
        "points_early": -0.74, "points_ruffed": 1.18, "points_top": -0.42, "points_win": 0.95,
        "top": 0.14, "top_safe": -0.54,
    },
    "attack trump": {
        "ex": 1.37, "ex_early": 1.49, "ex_last": 0.69, "hunt": 0.41, "hunt_t21": -0.24,
        "petit": -11.47, "petit_spare": -1.03, "petit_win": 12.41, "trump_height": -1.31,
        "trump_power": -2.31, "trump_power_early": 0.19, "win": 1.46, "win_early": 1.09,
        "win_stake": 1.48,
    },
    "defence follow": {
        "bares": -0.12, "ex": 0.04, "ex_early": 0.58, "height": -0.1, "last": 1.06, "length": 0.38,
        "points": -1.16, "points_early": 0.26, "points_ruffed": 0.58, "points_top": 0.05,
        "points_win": 0.82, "takes": 0.05, "top": -0.35, "win": 2.06, "win_early": -0.7,
        "win_stake": 1.43,
    },
    "defence lead": {
        "ally_ruffs": 0.08, "bares": -0.22, "called": 0.25, "courts_out": -0.13,
        "courts_out_foe_last": 0.54, "draw": 1.11, "draw_early": -0.46, "draw_hunting": 0.74,
        "draw_length": -0.98, "draw_none_out": -0.4, "draw_with_petit": 0.62, "ex": 0.43,
        "ex_early": 0.89, "foe_ruffs": 1.11, "foe_ruffs_courts": -0.5, "foe_ruffs_petit": 0.46,
        "height": 0.1, "hunt": 0.12, "hunt_t21": -0.31, "last": 0.07, "length": 0.11,
        "petit": -8.03, "petit_spare": -0.39, "petit_win": 0.8, "points": -0.67,
        "points_early": -0.25, "points_ruffed": 0.17, "points_top": 0.14, "points_win": 0.42,
        "suit_out": 0.43, "top": 0.33, "top_safe": 0.7, "trump_height": -0.41, "trump_power": 0.68,
        "trump_power_early": -0.84, "under_king": -0.19, "under_queen": -0.08, "win": 1.71,
        "win_early": -1.23,
    },
    "defence throw": {
        "bares": -0.09, "ex": -0.03, "ex_early": -0.29, "ex_last": 0.48, "height": -0.34,
        "last": -0.07, "length": -0.15, "points": -0.41, "points_early": -0.58,
        "points_ruffed": 0.36, "points_top": -0.09, "points_win": 0.88, "top": -0.36,
        "top_safe": -0.66,
    },
    "defence trump": {
        "ex": 0.56, "ex_early": 0.33, "hunt": 0.35, "hunt_t21": 0.14, "petit": -11.15,
        "petit_spare": -0.42, "petit_win": 10.53, "takes": 0.57, "trump_height": -0.63,
        "trump_power": -3.42, "trump_power_early": 3.08, "win": 1.76, "win_early": -0.26,
        "win_stake": 1.44,
    },
}  # fmt: skip
