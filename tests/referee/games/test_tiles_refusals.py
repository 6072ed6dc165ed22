import pytest

from referee.games.tiles._sets import why_no_set


@pytest.mark.parametrize(
    ("tiles", "ending"),
    [
        ("R12 R13 J", "write this run as J R12 R13"),
        ("J R1 R2", "write this run as R1 R2 J"),
        ("R3 R5 J R6", "write this run as R3 J R5 R6"),
        ("R11 J R12 R13", "write this run as J R11 R12 R13"),
        ("R3 R7 J", "13 at the highest"),
        ("R13 R1 J", "13 at the highest"),
    ],
)
def test_a_run_that_only_its_jokers_place_spoils_is_told_so(tiles, ending):
    assert why_no_set(tiles.split()).endswith(ending)
