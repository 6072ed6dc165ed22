"""A final's schedule, standings, CSV and deadline, with no database."""

import csv
import hashlib
from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from ladder.contests.bundle import results_csv
from ladder.contests.deadlines import read_deadline
from ladder.contests.schedule import final_match, table_count, tables
from ladder.contests.scoreboard import Scoreboard
from referee.errors import InputError
from referee.games import get_game
from referee.records.outcome import Outcome
from tests.contests.simulated import coverage, finalists, simulate


@pytest.mark.parametrize("seats", [2, 3, 4, 5, 7])
def test_all_play_equally_often_and_every_pair_meets(seats):
    assert table_count("7", seats - 1, seats) == 0
    for entrants in [*range(seats, 26), 50]:
        schedule = list(tables(f"seed {entrants}", entrants, seats))
        assert (
            len(schedule) == len(set(schedule)) == table_count(f"seed {entrants}", entrants, seats)
        )
        assert {len(set(table)) for table in schedule} == {seats}
        played = Counter(bot for table in schedule for bot in table)
        assert (len(played), len(set(played.values()))) == (entrants, 1)
        met = Counter(pair for table in schedule for pair in combinations(sorted(table), 2))
        assert len(met) == entrants * (entrants - 1) // 2
        assert max(met.values()) - min(met.values()) <= (3 if seats > 2 else 0)


def test_what_follows_from_a_seed_never_changes():
    drawn = [list(tables("7", 13, seats)) for seats in (2, 3, 4)]
    assert hashlib.sha256(repr(drawn).encode()).hexdigest()[:16] == "b95765bae413e1ba"
    assert final_match(get_game("rummy"), 2, "7", 10, {}).seed == "db338955a66dcaa526e25d9fe55b9515"
    assert list(tables("8", 13, 4)) != drawn[2]


@pytest.mark.slow
@pytest.mark.parametrize("seats", [2, 4])
def test_intervals_allow_for_the_deals_being_shared(seats):
    assert 0.92 < coverage(seats, entrants=10, deals=40, runs=40, shared=0.8) < 0.99


def test_copies_of_one_bot_tie_and_do_not_sharpen_anothers_rating():
    def margin(copies):
        luck = np.random.default_rng(1).gumbel(size=(2, 100))
        board = Scoreboard(finalists(1 + copies), 100)
        for table in tables("7", 1 + copies, 2):
            board.add(table, simulate(luck[[min(bot, 1) for bot in table]]))
        lone, *alike = sorted(board.standings(), key=lambda row: row.entrant)
        assert len({(row.rank, row.elo) for row in alike}) == 1
        return (lone.high - lone.low) * (1 + copies) / copies

    assert margin(20) == pytest.approx(margin(1), rel=0.05)


def test_unbeaten_and_forfeiting_bots_get_finite_ratings():
    board = Scoreboard(finalists(4), 10)
    for table in tables("7", 4, 3):
        by_number = tuple(sorted(table).index(bot) for bot in table)
        fouls = [int(bot == 3) for bot in table]
        pattern = tuple(-foul for foul in fouls) if any(fouls) else by_number
        board.add(
            table, Outcome([pattern] * 10, [(pattern, 10, 10 ** (1 + any(fouls)))], fouls, [])
        )
    rows = {int(row.entrant): row for row in board.standings()}
    assert rows[0].elo > rows[1].elo > rows[2].elo > rows[3].elo
    assert all(-5000 < row.low < row.elo < row.high < 8000 for row in rows.values())
    assert [rows[bot].fouls > 0 for bot in range(4)] == [False, False, False, True]


def test_no_text_in_the_csv_is_a_formula():
    board = Scoreboard(finalists(2), 2)
    board.add((0, 1), simulate(np.eye(2)))
    row = board.standings()[0]
    names = ["=1+1", "+1", "-1", "@x", 'Zoë, "the" best']
    rows = [row.model_copy(update={"entrant": name, "file": name, "low": -5.5}) for name in names]
    content = results_csv(rows)
    assert content.startswith(b"\xef\xbb\xbfentrant,")
    read = list(csv.DictReader(content.decode("utf-8-sig").splitlines()))
    assert [line["entrant"] for line in read] == ["'=1+1", "'+1", "'-1", "'@x", names[4]]
    assert all((line["file"], line["low"]) == (line["entrant"], "-5.5") for line in read)


@pytest.mark.parametrize(
    ("text", "instant"),
    [
        ("2031-03-01 9:00 asia/kolkata", "2031-03-01T09:00:00+05:30"),
        ("2031-3-1 18:00 UTC+2", "2031-03-01T18:00:00+02:00"),
        ("2031-03-01 11:59 PM gmt-03:30", "2031-03-01T23:59:00-03:30"),
        ("2031-07-01 12am America/New York", "2031-07-01T00:00:00-04:00"),
        ("2031-01-01T18:00 EST", "2031-01-01T18:00:00-05:00"),
        ("20310301T180000.5+0100", "2031-03-01T18:00:00.500000+01:00"),
    ],
)
def test_a_deadline_is_read_as_people_type_it(text, instant):
    assert read_deadline(text, 0).isoformat() == instant


def test_a_deadline_keeps_its_zone():
    written = ["2031-07-01 18:00 Europe/Paris", "2031-07-01T16:00Z", "2031-07-01 11:00-05:00"]
    assert len({read_deadline(text, 0) for text in written}) == 1
    assert read_deadline(written[0], 0).isoformat() == "2031-07-01T18:00:00+02:00"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2031-03-01T18:00", "has no time zone"),
        ("2031-03-01", "has no time zone"),
        ("2031-03-01 Europe/Paris", "no time of day"),
        ("2031-07-01 18:00 EST", "America/New_York is on summer time"),
        ("2031-07-01 18.30 UTC", "is not a time"),
        ("2001-03-01T18:00Z", "in the past"),
        ("next week", "is not a time"),
        ("", "is not a time"),
        ("2031-03-01T18:00 Mars/Olympus", "no time zone 'Mars/Olympus'"),
        ("2031-03-01T18:00 Europe", "no time zone 'Europe'"),
        ("2031-03-01T18:00Z Europe/Paris", "two time zones"),
        ("2031-03-30T02:30 Europe/Paris", "clocks change"),
    ],
)
def test_a_bad_deadline_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read_deadline(text, 1.7e9)
