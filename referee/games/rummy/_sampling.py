"""Fills in the other hands and the stock from a view. Sets of cards are 52-bit masks."""

from random import Random
from typing import NamedTuple

from referee.games._dealing import MOST_ATTEMPTS, impossible_view, in_random_order
from referee.games.rummy._cards import DECK
from referee.games.rummy._melds import HAND_SIZE, mask_of, winning_masks
from referee.games.rummy._view import EXPOSED, View


class _Move(NamedTuple):
    known: int
    """The cards that everyone knew the seat to hold before it."""
    taken: int | None
    """None for a card of the shuffled stock, which only the seat saw."""
    returned: int | None
    """None while the move is half made."""


class Sampler:
    """What a view's history shows, worked out once for all its samples."""

    def __init__(self, view: View) -> None:
        self._view, self._wins = view, winning_masks(view.ace_high, view.wrap)
        self._moves: list[list[_Move]] = [[] for _ in range(view.players)]
        known = [0] * view.players
        turns: list[tuple[int, int, int, int | None]] = [turn[1:] for turn in view.history]
        if view.choice is not None:
            turns.append((view.turn, view.exposed, view.choice, None))
        shuffled = len(DECK) - HAND_SIZE * view.players - 1
        pile, turned = [turns[0][1]] if turns else [], list[int]()
        for who, _, choice, returned in turns:
            if choice == EXPOSED:
                taken = pile.pop()
            elif shuffled:
                taken, shuffled = None, shuffled - 1
            else:
                taken = turned.pop()
            if not (shuffled or turned):
                turned, pile = pile[::-1], []
            self._moves[who].append(_Move(known[who], taken, returned))
            if taken is not None:
                known[who] |= 1 << taken
            if returned is not None:
                known[who] &= ~(1 << returned)
                pile.append(returned)
        known[view.you] = mask_of(view.hand)
        self._known = list(map(_cards, known))
        if view.choice is not None:
            newest = self._moves[view.turn][-1].taken
            self._known[view.turn].sort(key=lambda card: card == newest)
        self._known[view.you] = list(view.hand)
        self._turned = turned
        self._unseen = _cards(~(sum(known) | mask_of([*view.pile, *turned])))
        self._lacking = [
            HAND_SIZE + (view.choice is not None and seat == view.turn) - len(cards)
            for seat, cards in enumerate(self._known)
        ]
        if len(self._unseen) != sum(self._lacking) + shuffled or min(self._lacking) < 0:
            raise impossible_view()

    def sample(self, rng: Random) -> tuple[list[list[int]], list[int]]:
        """The hands and the stock."""
        view = self._view
        others = [seat for seat in range(view.players) if seat != view.you]
        for _ in range(MOST_ATTEMPTS):
            hands, unseen = [cards[:] for cards in self._known], in_random_order(self._unseen, rng)
            if view.winner in others:
                hands[view.winner] = self._winning_hand(hands[view.winner], rng)
                unseen = [card for card in unseen if card not in hands[view.winner]]
            for seat in others:
                if seat != view.winner:
                    cards = [unseen.pop() for _ in range(self._lacking[seat])]
                    drew_last = self._moves[seat] and self._moves[seat][-1].taken is None
                    hands[seat] = hands[seat] + cards if drew_last else cards + hands[seat]
            if not any(self._would_have_won(seat, hands[seat], rng) for seat in others):
                return hands, unseen + self._turned
        raise impossible_view()

    def _winning_hand(self, known: list[int], rng: Random) -> list[int]:
        least, most = mask_of(known), mask_of(known + self._unseen)
        wins = sorted(win for win in self._wins if win & least == least and win | most == most)
        if not wins:
            raise impossible_view()
        return _cards(rng.choice(wins))

    def _would_have_won(self, seat: int, hand: list[int], rng: Random) -> bool:
        """Takes the seat's moves back, to see whether one of them would have ended the game."""
        cards, held, may_win = hand[:], mask_of(hand), seat == self._view.winner
        for known, taken, returned in reversed(self._moves[seat]):
            if returned is not None:
                if held in self._wins and not may_win:
                    return True
                cards.append(returned)
                held, may_win = held | 1 << returned, False
            while taken is None:
                card = cards[int(rng.random() * len(cards))]
                taken = None if known >> card & 1 else card
            cards.remove(taken)
            held ^= 1 << taken
        return False


def _cards(mask: int) -> list[int]:
    return [card for card in DECK if mask >> card & 1]
