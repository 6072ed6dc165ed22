"""Searches the ways to arrange its hand, and picks the one that leaves the easiest loose cards.

It opens as early as it can, lets go of cards whose partners are discarded, sheds high cards first,
and puts jokers where the real card is gone. Once open, it holds melds back while that is safe,
since the others could add to them. bench/joker_tips.py switches each of these off.
"""

# With the default options it plays as the file with this hash did. Delete this when it does not.
# a7b6f2201dc491e5f0a3fef7355a0175960fd4b6e92cf3c2422bc39609110288

from collections import Counter
from typing import NamedTuple

from referee.games.joker import JOKER, Step, View, after, find_additions, hand_value
from referee.games.joker._cards import VALUES, as_held, is_joker, without
from referee.games.joker._melds import extenders, replacers
from referee.games.joker._odds import copies_left, known_to_others, opening_chances, partner_pairs
from referee.games.joker._plans import Plan, arrangements, openings

OPEN_AT_ONCE = True
COUNT_DISCARDS = True
HOLD_BACK = True

# A plan's cost is counted in loose cards: one with no prospect at all costs 1.
OUT = 0.25
PARTNERS = 0.03
BRIDGE = 0.1
ROOM = 0.03
SPARE_JOKER = 1.0
HIGH_CARD = 0.01
EXPOSED_JOKER = 0.15
NO_OPENING = 12.0
OPENING_BASE = 3.0
FEEDING = 0.15
FEEDING_OPENING = 0.5
STOCK_CARD = 0.35
STOCK_CARD_UNOPENED = 0.3

# Cards stay in the hand while their value, times the risk of being caught with it, is below these.
HOLD_MELD = 3.0
HOLD_CARD = 1.0
HOLD_JOKER = 3.0
RISK = 0.5
RISK_A_ROUND = 0.004


class Choice(NamedTuple):
    cost: float
    discard: str
    plan: Plan
    opened: bool
    """If not, the plan is only how the hand would be laid."""


def start(view: View) -> list[str]:
    judge = Judge(view)
    first = judge.best(view.hand).discard
    second = judge.best(without(view.hand, [first])).discard
    return sorted([first, second], key=judge.feeding, reverse=True)


def draw(view: View) -> str:
    top, judge = view.pile[-1], Judge(view)
    if top == JOKER:
        return "pile"
    taking = judge.best((*view.hand, top))
    if taking.opened and len(taking.plan.loose) == 1:
        return "pile"
    if taking.discard == top:
        return "stock"
    # A card from the stock would take the place of the worst one held.
    leaving = judge.best(view.hand)
    unknown = STOCK_CARD if leaving.opened else STOCK_CARD_UNOPENED
    return "pile" if taking.cost < leaving.cost + unknown else "stock"


def turn(view: View) -> tuple[list[Step], str]:
    _, discard, plan, opened = Judge(view).best(view.hand)
    if not opened:
        return [], discard
    if len(plan.loose) == 1 or not HOLD_BACK:
        return list(plan.steps), discard
    if not (OPEN_AT_ONCE or view.opened[view.you] or any(n <= 4 for n in view.hand_sizes)):
        return [], discard
    return steps_for_now(view, plan), discard


def risk(view: View) -> float:
    """Roughly the chance that another seat goes out before this one moves again."""
    return sum(
        RISK / size + RISK_A_ROUND * view.round
        for seat, size in enumerate(view.hand_sizes)
        if seat != view.you and view.opened[seat]
    )


def steps_for_now(view: View, plan: Plan) -> list[Step]:
    """The opening, the swaps, and whatever else of the plan is too dear to be caught with."""
    danger, steps = risk(view), []
    # Where each of the plan's melds lies on the table; None for one that is held back.
    numbers: list[int | None] = list(range(len(view.table)))
    for step in plan.steps:
        if step[0] == "meld":
            points = hand_value(map(as_held, step[1]))
            due = not view.opened[view.you] or danger * points > HOLD_MELD
            numbers.append(len(view.table) if due else None)
        elif step[0] == "add":
            number, card = numbers[step[1]], step[2]
            # Two cards alone cannot go out as a meld, for want of a discard: keep a third.
            if number is None or (len(plan.loose) == 3 and len(view.hand) == 4):
                continue
            step = ("add", number, card)
            limit = HOLD_JOKER if is_joker(card) else HOLD_CARD
            due = danger * VALUES[as_held(card)] > limit
            due = due and step in find_additions(view.hand, view.table, view.packs)
        else:
            due = True
        if due:
            steps.append(step)
            view = after(view, step)
    return steps


class Judge:
    """Puts a cost on plans, by what this seat knows of the cards."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.theirs = known_to_others(view)
        pile = Counter(view.pile)
        self.unseen = copies_left(view, pile, self.theirs)
        self.live = self.unseen if COUNT_DISCARDS else copies_left(view, self.theirs)
        others = [seat for seat in range(len(view.opened)) if seat != view.you]
        hidden = sum(view.hand_sizes[seat] for seat in others) - self.theirs.total()
        self.in_their_hands = hidden / (hidden + view.stock_size)
        self.next_opened = view.opened[(view.you + 1) % len(view.opened)]
        self._feeding: dict[str, float] = {}

    def best(self, hand: tuple[str, ...]) -> Choice:
        view = self.view
        start = Plan((), hand, view.table)
        if view.opened[view.you]:
            starts = [start]
        else:
            starts = [start.lay(meld) for meld in openings(hand, view.packs, view.opening)]
        chances = [] if starts else opening_chances(hand, self.live)
        extra = {card: self.feeding(card) for card in hand}
        for card in extra if not starts else ():
            outs = sum(outs for outs, held in chances if card not in held or hand.count(card) > 1)
            extra[card] += NO_OPENING / (OPENING_BASE + outs)
        # Only a hand that is all melds, with none to open, has no loose card to discard.
        best = Choice(1000, min(hand, key=extra.__getitem__), start, False)
        for first in starts or [start]:
            for plan in arrangements(first, view.packs):
                cost, discard = self.cost(plan, extra)
                if starts and len(plan.loose) == 1:
                    return Choice(cost, discard, plan, True)
                if cost < best.cost:
                    best = Choice(cost, discard, plan, bool(starts))
        return best

    def cost(self, plan: Plan, extra: dict[str, float]) -> tuple[float, str]:
        """The plan's cost with its best discard, each of which costs its `extra`."""
        live, packs = self.live, self.view.packs
        loose = [card for card in plan.loose if card != JOKER]
        fitting = {card for meld in plan.table for card in extenders(meld, packs) if live[card]}
        shared = -SPARE_JOKER * (len(plan.loose) - len(loose))
        shared -= ROOM * sum(live[card] for card in fitting)
        shared += EXPOSED_JOKER * sum(map(self.exposure, plan.steps))
        can_meld = len(plan.loose) + any(step[0] == "add" for step in plan.steps) > 3
        hopes = {card: self.hopes(card, loose, fitting, can_meld) for card in loose}
        best = (1000.0, JOKER)
        for discard in hopes:
            cost = shared + extra[discard]
            for card in without(loose, [discard]):
                hope, partners = hopes[card]
                cost += 1 / (1 + hope - partners.get(discard, 0)) + HIGH_CARD * VALUES[card]
            best = min(best, (cost, discard))
        return best

    def hopes(
        self, card: str, loose: list[str], fitting: set[str], can_meld: bool
    ) -> tuple[float, dict[str, float]]:
        """How likely a loose card is to be laid, and how much of that it owes to each other one."""
        live, hope, partners = self.live, 0.0, dict[str, float]()
        for one, other in partner_pairs(card):
            if one[0] == card[0] and (one in fitting or other in fitting):
                hope += BRIDGE * max(live[one] * (one in fitting), live[other] * (other in fitting))
            if not can_meld:
                continue
            if one in loose or other in loose:
                held, wanted = (one, other) if one in loose else (other, one)
                partners[held] = partners.get(held, 0) + OUT * live[wanted]
            else:
                hope += PARTNERS * live[one] * live[other]
        return hope + sum(partners.values()), partners

    def exposure(self, step: Step) -> int:
        """How many cards could take back the jokers that the step lays."""
        cards = step[1] if step[0] == "meld" else (step[2],)
        return sum(
            self.unseen[real] + 3 * self.theirs[real]
            for card in cards
            if is_joker(card)
            for real in replacers(card)
        )

    def feeding(self, card: str) -> float:
        """The cost of a discard that may make a meld for the next seat."""
        if card == JOKER:
            return 100
        if card not in self._feeding:
            cost = 0.0
            for pair in partner_pairs(card):
                chance = self.held(pair[0]) * self.held(pair[1])
                opens = not self.next_opened and VALUES[card] == VALUES[pair[0]] == 10
                cost += chance * (FEEDING_OPENING if opens else FEEDING)
            self._feeding[card] = cost
        return self._feeding[card]

    def held(self, card: str) -> float:
        return 1 if self.theirs[card] else self.unseen[card] * self.in_their_hands
