"""Plays a duel's blocks on this machine until there is a verdict."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from typing import TYPE_CHECKING, Any

from cardhall.local.results import FOULS_SHOWN, foul_reports
from cardhall.local.seating import Seating, bot_name, check_params_read
from referee.duel import DuelTerms, Role, Score
from referee.records.outcome import Outcome
from referee.records.record import Record

if TYPE_CHECKING:
    from worker.blocks import PlayedBlock
    from worker.seats.fork_servers import ForkServers


def play_duel(
    terms: DuelTerms,
    by_role: Mapping[Role, str],
    params: Mapping[str, str],
    seating: Seating,
    cores: int | None,
    on_report: Callable[[dict[str, Any]], None] = lambda report: None,
) -> dict[str, Any]:
    """What `duel --json` prints. `params` go to NEW."""
    from worker.blocks import play_block_anew
    from worker.seats.parallel import map_in_parallel, usable_cores

    bots = [by_role[role] for role in terms.roles]
    players = [seating.seat(bot, 0, params=None if n else params) for n, bot in enumerate(bots)]
    specs, score, fouls = list(map(seating.bot_spec, players)), Score(), list[str]()

    def play(block: int, fork_servers: "ForkServers") -> "PlayedBlock":
        match = terms.match(block)
        return play_block_anew(match, range(match.deals), specs, fork_servers)

    assert seating.fork_servers is not None
    game, processes = terms.game.name, cores or usable_cores()
    with closing(
        map_in_parallel(play, terms.blocks, processes, game, seating.fork_servers)
    ) as blocks:
        for block in blocks:
            players[0].usage.merge(block.usage[0][2])
            check_params_read(bots[0], players[0], block.results)
            record = Record(terms.match(score.blocks), list(map(bot_name, bots)), block.results)
            score = terms.add(score, Outcome.of(record))
            # The fouls that end a duel matter more than stray ones before them.
            fouls = [] if score.forfeited_by else fouls
            if len(fouls) < FOULS_SHOWN:
                fouls = (fouls + _fouls_in_words(record, bots))[:FOULS_SHOWN]
            if (report := terms.report(score))["verdict"] != "undecided":
                break
            on_report(report)
    names = {"new": bot_name(by_role["new"]), "old": bot_name(by_role["old"])}
    about = {"game": game, "seed": terms.seed, **names, "cap": terms.cap}
    return {**about, **terms.report(score), "foul_messages": fouls}


def _fouls_in_words(record: Record, bots: Sequence[str]) -> list[str]:
    reports = zip(record.results.fouls, foul_reports(record, bots, None), strict=True)
    return [f"{bots[foul.bot]} fouled ({foul.kind}): {report}" for foul, report in reports]
