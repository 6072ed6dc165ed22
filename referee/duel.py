"""A duel's blocks, seats and verdict. Pure, so that the command and the server give one result."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias

from referee.chance import derive
from referee.errors import InputError
from referee.game import Game, Options
from referee.match import BLOCK_SIZE, MAX_DEALS, Match
from referee.payoffs import PayoffSums, payoff_in_words
from referee.records.outcome import Outcome
from referee.scoring import pair_score
from referee.stats.sequential import DEFAULT_CAP, judge, judge_payoffs

Role: TypeAlias = Literal["new", "old", "house"]
"""Who takes the empty seats."""
Measure: TypeAlias = Literal["deals", "payoff"]
"""What a duel is judged by: the deals won, or the mean payoff."""
MEASURES: tuple[Measure, ...] = ("deals", "payoff")


class Score(NamedTuple):
    """The blocks judged so far. Wins, draws and losses are NEW's deals against OLD."""

    blocks: int = 0
    wins: int = 0
    draws: int = 0
    losses: int = 0
    new_fouls: int = 0
    old_fouls: int = 0
    forfeited_by: tuple[Role, ...] = ()
    payoffs: Sequence[Sequence[Any]] = ((), (), ())
    """The fields of the `PayoffSums` of NEW, of OLD, and of NEW's lead."""

    @property
    def payoff_sums(self) -> list[PayoffSums]:
        return [PayoffSums(*sums) for sums in self.payoffs]


@dataclass(frozen=True)
class DuelTerms:
    game: Game
    seed: str
    options: Options = field(default_factory=dict)
    cap: int = DEFAULT_CAP
    by: str = "deals"

    def __post_init__(self) -> None:
        if not 1 <= self.cap <= MAX_DEALS:
            raise InputError(f"a duel's cap is 1 to {MAX_DEALS:,} deals, not {self.cap:,}")
        if self.by not in MEASURES:
            raise InputError(f"a duel is judged by 'deals' or 'payoff', not {self.by!r:.40}")
        checked = Match(self.game, len(self.roles), self.seed, self.cap, self.options)
        object.__setattr__(self, "options", checked.options)

    @property
    def roles(self) -> list[Role]:
        """NEW and OLD sit opposite, so that half a turn of the table swaps them and nobody else.

        >>> from referee.games import get_game
        >>> DuelTerms(get_game("tarot"), "7").roles
        ['new', 'house', 'old', 'house']
        """
        others: list[Role] = ["house"] * (self.game.ladder_bots - 2)
        half = len(others) // 2
        return ["new", *others[:half], "old", *others[half:]]

    @property
    def blocks(self) -> int:
        return -(-self.cap // BLOCK_SIZE)

    def match(self, block: int) -> Match:
        """Each block is a match of its own, whose seed gives away no other's."""
        seed = f"{derive(self.seed, f'duel block {block}'):032x}"
        deals = min(BLOCK_SIZE, self.cap - block * BLOCK_SIZE)
        return Match(self.game, len(self.roles), seed, deals, self.options)

    def add(self, score: Score, outcome: Outcome) -> Score:
        """Counts the next block. The deals of one with a forfeit say nothing about strength."""
        old = self.roles.index("old")
        counted = [] if outcome.forfeiters else outcome.patterns
        deals = Counter(pair_score(pattern, 0, old) for pattern in counted)
        paid = [] if outcome.forfeiters else [row for row in outcome.payoffs if row]
        new_sums, old_sums, lead_sums = score.payoff_sums
        return Score(
            score.blocks + 1,
            score.wins + deals[1],
            score.draws + deals[0.5],
            score.losses + deals[0],
            score.new_fouls + outcome.fouls[0],
            score.old_fouls + outcome.fouls[old],
            tuple(dict.fromkeys(self.roles[bot] for bot in outcome.forfeiters)),
            (
                new_sums.plus(row[0] for row in paid),
                old_sums.plus(row[old] for row in paid),
                lead_sums.plus(row[0] - row[old] for row in paid),
            ),
        )

    def report(self, score: Score) -> dict[str, Any]:
        return report_of(score, self.cap, self.by)


def report_of(score: Score, cap: int, by: str = "deals") -> dict[str, Any]:
    """The public fields. The duel is over once `verdict` is not "undecided".

    >>> report_of(Score(1, 90, 100, 10), DEFAULT_CAP)["verdict"]
    'better'
    """
    standing = judge(score.wins, score.draws, score.losses, cap=cap)
    if by == "payoff":
        decided, progress, capped = judge_payoffs(score.payoff_sums[-1], cap)
        standing = standing._replace(verdict=decided, progress=progress, capped=capped)
    verdict: str = "forfeit" if score.forfeited_by else standing.verdict
    # A house bot's foul voids a deal, so the blocks can run out before the count does.
    ran_out = verdict == "undecided" and score.blocks >= -(-cap // BLOCK_SIZE)
    measured = standing.deals and not score.forfeited_by
    return {
        "verdict": "no difference found" if ran_out else verdict,
        "by": by,
        "capped": standing.capped or ran_out,
        "forfeited_by": list(score.forfeited_by),
        **{
            name: round(getattr(standing, name), 1) + 0.0 if measured else None
            for name in ("elo", "low", "high")
        },
        "payoffs": {
            whose: (sums if measured else PayoffSums()).mean()._asdict()
            for whose, sums in zip(("new", "old", "lead"), score.payoff_sums, strict=True)
        },
        "deals": standing.deals,
        "wins": score.wins,
        "draws": score.draws,
        "losses": score.losses,
        "fouls": {"new": score.new_fouls, "old": score.old_fouls},
        "progress": 1.0 if ran_out or score.forfeited_by else round(standing.progress, 3) + 0.0,
    }


def in_words(report: dict[str, Any], new: str, old: str, filler: str = "a house bot") -> str:
    """A report as one or two sentences.

    >>> from referee.games import get_game
    >>> rout = DuelTerms(get_game("rummy"), "7", cap=20).report(Score(1, 20, 0, 0))
    >>> in_words(rout, "a", "b").partition("). ")[2]
    'The cap came first; the interval suggests one, so raise the cap.'
    """
    if report["verdict"] == "forfeit":
        names = {"new": new, "old": old, "house": filler}
        who = " and ".join(f"{names[role]} ({role.upper()})" for role in report["forfeited_by"])
        return f"Forfeit: {who} gave up deals by fouling, so the duel stopped with no verdict."
    words = {
        "undecided": "Undecided so far",
        "better": f"{new} is better than {old}",
        "worse": f"{new} is worse than {old}",
    }.get(report["verdict"], f"No difference found between {new} and {old}")
    low, high = report["low"], report["high"]
    if report["by"] == "payoff":
        mean, low, high = report["payoffs"]["lead"].values()
        if low is not None:
            words += f": {payoff_in_words(mean, low, high)} in payoff a game (95% interval)"
    elif report["elo"] is not None:
        words += f": {round(report['elo']):+} Elo (95% interval {round(low):+} to {round(high):+})"
    if not report["capped"]:
        return f"{words}."
    if low is not None and not low <= 0 <= high:
        return f"{words}. The cap came first; the interval suggests one, so raise the cap."
    return f"{words}. The cap came first, so a difference is not ruled out."
