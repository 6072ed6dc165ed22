"""The expert's features of a card: the strategy functions, and the chance to win the trick."""

from referee.games.tarot import strategy
from referee.games.tarot._cards import (
    EXCUSE,
    HALF_POINTS,
    JACK,
    KING,
    PETIT,
    RANK,
    SUITS,
    TRUMPS,
    of_suit,
)
from referee.games.tarot._judgement import Choice, Features
from referee.games.tarot._tricks import best_card, led_suit
from referee.games.tarot._view import View, is_ally

_ALLY_CHANCE = {True: 1.0, False: 0.0, None: 0.4}


def card_choice(view: View) -> Choice:
    position = _Position(view)
    side = "attack" if view.you in (view.taker, view.partner) else "defence"
    first = view.legal[0][0]
    if not position.led:
        kind = "lead"
    elif first == TRUMPS:
        kind = "trump"
    else:
        kind = "follow" if first == position.led else "throw"
    return Choice(f"{side} {kind}", list(view.legal), [position.features(c) for c in view.legal])


class _Position:
    """One position, with what is the same for every card worked out once."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.counter = counter = strategy.CardCounter(view)
        self.led = led_suit(view.trick)
        self.others = [(view.you + step) % view.players for step in range(1, view.players)]
        self.later = self.others[: len(self.others) - len(view.trick)]
        self.ally_chance = [_ALLY_CHANCE[is_ally(view, seat)] for seat in range(view.players)]
        self.enemies = [seat for seat in self.others if self.ally_chance[seat] < 1]
        self.stake = sum(HALF_POINTS[card] for card in view.trick if card != EXCUSE) / 8
        self.stake += 2 * (PETIT in view.trick)
        self.left = len(view.hand) / 18
        self.petit_to_catch = any(counter.may_hold(seat, PETIT) for seat in self.enemies)
        self.trumps = len(of_suit(view.hand, TRUMPS))
        self.enemy_trumps = max(counter.count_possible(seat, TRUMPS) for seat in self.enemies)
        self._chance_elsewhere: dict[str, float] = {}
        self._chances: dict[tuple[str, str], float] = {}
        self._leads: dict[str, Features] = {}

    def features(self, card: str) -> Features:
        view, left = self.view, self.left
        if strategy.excuse(view, card).excuse:
            chance = self._chance(card) if self.led else 0.0
            return {
                "excuse": 1,
                "excuse_early": left,
                "excuse_last_chance": len(view.hand) == 2,
                "excuse_late": len(view.hand) <= 4,
                "chance": chance,
                "chance_of_stake": chance * self.stake,
            }
        suit, rank, chance = card[0], RANK[card], self._chance(card)
        kept = strategy.purity(view, card)
        worth = (strategy.play_points(view, card).half_points - 1) / 8
        features: Features = {"chance": chance, "chance_of_stake": chance * self.stake}
        if suit == TRUMPS:
            mastery = strategy.trump_master(view, card, counter=self.counter)
            features |= {
                "trump_rank": rank / 21,
                "trump_rank_early": rank / 21 * left,
                "lowest_trump": kept.smaller_kept == (PETIT in view.hand),
                "master": mastery.master,
                "obvious": mastery.obvious,
                "top_trump": not self.counter.count_out(TRUMPS, rank),
                "chance_of_petit": chance * self.petit_to_catch,
                "t21_while_petit_is_out": rank == 21 and self.petit_to_catch,
            }
            if card == PETIT:
                features |= {
                    "petit": 1,
                    "petit_chance": chance,
                    "petit_safe": chance > 0.97,
                    "petit_guards": kept.greater_kept / len(view.hand),
                    "petit_can_wait": kept.greater_kept >= self.enemy_trumps,
                }
        else:
            is_top = not self.counter.count_out(suit, rank)
            features |= {
                "rank": rank / 14,
                "worth": worth,
                "worth_by_chance": worth * chance,
                "worth_early": worth * left,
                "top": is_top,
                "top_worth": is_top * worth,
                "top_unruffable": is_top and not self.enemy_trumps,
                "smaller_kept": kept.smaller_kept / 4,
                "greater_nonface_kept": kept.greater_nonface_kept / 4,
                "points_kept": kept.points_kept / 9,
                "last_of_suit": not (kept.smaller_kept or kept.greater_kept),
                "bares_a_court": not kept.smaller_kept
                and kept.greater_kept == 1 < kept.points_kept,
            }
        if not self.led:
            if suit not in self._leads:
                self._leads[suit] = self._lead_features(card)
            features |= self._leads[suit]
        elif best_card([*view.trick, card]) == card:
            features["takes_over"] = 1
        return features

    def _lead_features(self, card: str) -> Features:
        view, counter, suit = self.view, self.counter, card[0]
        lead = strategy.lead(view, card)
        if lead.trumps:
            return {
                "trumps": 1,
                "trumps_early": self.left,
                "trump_surplus": (self.trumps - self.enemy_trumps / 2) / 4,
                "trumps_enemies_void": not self.enemy_trumps,
                "trumps_hunt_petit": self.petit_to_catch,
                "trumps_holding_petit": PETIT in view.hand,
            }
        ruffs = {s: self._lacks(s, suit) * (1 - self._lacks(s, TRUMPS)) for s in self.others}
        enemy_ruffs = max(ruffs[seat] for seat in self.enemies)
        ally_ruffs = max(ruffs[seat] * self.ally_chance[seat] for seat in self.others)
        courts_out = counter.count_out(suit, JACK - 1) / 4
        return {
            "called_suit": lead.called_suit,
            "suit_length": lead.suit_length / 4,
            "times_led": lead.times_led / 2,
            "new_suit": not lead.times_led,
            "new_suit_under_king": not lead.times_led and f"{suit}{KING}" in view.hand,
            "new_suit_taker_last": not lead.times_led and self.others[-1] == view.taker,
            "courts_out": courts_out,
            "enemy_ruffs": enemy_ruffs,
            "enemy_ruffs_courts": enemy_ruffs * courts_out,
            "ally_ruffs": ally_ruffs,
            "ally_ruffs_too": ally_ruffs * enemy_ruffs,
            "last_seat_ruffs": ruffs[self.others[-1]] * (1 - 2 * self.ally_chance[self.others[-1]]),
        }

    def _lacks(self, seat: int, suit: str, above: int = 0) -> float:
        """A rough chance that `seat` has no such card, if each is with any seat not known void."""
        if suit not in self._chance_elsewhere:
            holders = sum(not self.counter.is_void(other, suit) for other in self.others)
            set_aside = 0.0 if self.view.you == self.view.taker and self.view.dog else 0.3
            self._chance_elsewhere[suit] = 1 - 1 / max(1.0, holders + set_aside)
        lacks = self._chance_elsewhere[suit] ** self.counter.count_possible(seat, suit, above)
        if seat == self.view.taker and suit in SUITS and self.view.dog:
            return 0.15 + 0.85 * lacks  # A taker discards to make a void.
        return lacks

    def _chance(self, card: str) -> float:
        """A rough chance that this seat's side takes the trick."""
        trick = [*self.view.trick, card]
        led, best = self.led or card[0], best_card(trick)
        if (led, best) not in self._chances:
            chance = self.ally_chance[(self.view.leader + trick.index(best)) % self.view.players]
            for seat in self.later:
                chance += self._beats(seat, led, best) * (self.ally_chance[seat] - chance)
            self._chances[led, best] = chance
        return self._chances[led, best]

    def _beats(self, seat: int, led: str, best: str) -> float:
        higher = 1 - self._lacks(seat, best[0], RANK[best])
        if led == TRUMPS:
            return higher
        if best[0] == TRUMPS:
            return self._lacks(seat, led) * higher
        return higher + self._lacks(seat, led) * (1 - self._lacks(seat, TRUMPS))
