"""A deal's score, worked out as at a club's table, and the words of a hint."""

from collections.abc import Iterator

from referee.explanations import ScoreLine, ScoreSheet, payments, signed
from referee.game import Move, State
from referee.games.tarot._narration import mark_bid
from referee.games.tarot._scoring import (
    CONTRACT_POINTS,
    MULTIPLIER,
    PETIT_BONUS,
    TARGET,
    handful_bonus,
)
from referee.games.tarot._view import Handful, Score, Trick, View
from referee.narration import join, mark_card, mark_seat, mark_term, phrase
from referee.wording import count


def score_sheet(state: State) -> ScoreSheet:
    view, payoffs = state.view(0), state.payoffs()
    assert isinstance(view, View)
    if not isinstance(score := view.history[-1], Score):
        return ScoreSheet("Everyone passed, so the deal is not played and nobody scores.", [], [])
    summary = phrase(
        "{} {} the {} by {}.",
        join(" and ", map(mark_seat, score.attack)),
        "made" if score.margin >= 0 else "missed",
        mark_bid(view.contract),
        count(abs(score.margin), "point"),
    )
    total = ScoreLine("For the attack, against each defender", signed(score.unit))
    lines = [*_contract_lines(view, score), *_bonuses(view, score), total, *payments(payoffs)]
    return ScoreSheet(summary, lines, [seat for seat, payoff in enumerate(payoffs) if payoff > 0])


def _contract_lines(view: View, score: Score) -> Iterator[ScoreLine]:
    taken, margin = f"{score.attack_half_points / 2:g}", abs(score.margin)
    points = mark_term("card points", "Card points")
    yield ScoreLine(phrase("{} taken by the {}", points, mark_term("attack")), taken)
    oudlers = mark_term("oudler", count(score.oudlers, "oudler"))
    yield ScoreLine(phrase("Its target, with {}", oudlers), str(TARGET[score.oudlers]))
    rounded = ", with the half point to the winners" * (score.attack_half_points % 2)
    yield ScoreLine(f"{'Made' if score.margin >= 0 else 'Down'} by{rounded}", str(margin))
    stake, multiplier = CONTRACT_POINTS + margin, MULTIPLIER[str(view.contract)]
    yield ScoreLine(f"Plus the base of {CONTRACT_POINTS}", str(stake))
    worth = signed(_sign(score) * stake * multiplier)
    yield ScoreLine(phrase("Times {}, for a {}", multiplier, mark_bid(view.contract)), worth)


def _bonuses(view: View, score: Score) -> Iterator[ScoreLine]:
    for event in view.history:
        if isinstance(event, Handful):
            size = len(event.cards)
            text = phrase(
                "The {} of {} shown by {}, to the side that won",
                mark_term("handful"),
                size,
                mark_seat(event.seat),
            )
            yield ScoreLine(text, signed(_sign(score) * handful_bonus(size, view.players)))
    if score.petit:
        multiplier = MULTIPLIER[str(view.contract)]
        text = phrase(
            "The {} took the {} in the last trick: {} times {}",
            "attack" if score.petit > 0 else "defence",
            mark_term("petit"),
            PETIT_BONUS,
            multiplier,
        )
        yield ScoreLine(text, signed(score.petit * PETIT_BONUS * multiplier))
    if score.slam_bonus:
        yield ScoreLine(phrase(_slam(view, score), mark_term("slam")), signed(score.slam_bonus))


def _slam(view: View, score: Score) -> str:
    if score.slam_bonus > 0:
        return "A {}, announced and made" if view.slam else "A {}, not announced"
    if any(event.winner in score.attack for event in view.history if isinstance(event, Trick)):
        return "A {}, announced and missed"
    return "A {} by the defence"


def _sign(score: Score) -> int:
    return 1 if score.margin >= 0 else -1


def describe_hint(state: State, move: Move) -> str:
    if state.asked == "play":
        return phrase("plays {}", mark_card(move))
    if state.asked == "discard" and isinstance(move, list):
        return phrase("sets aside {}", join(" ", map(mark_card, move)))
    return state.describe(move)
