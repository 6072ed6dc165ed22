"""The interval holds although play stops as soon as it clears the threshold."""

import io
import zipfile

import numpy as np
import pytest

from ladder.grades.verdicts import judge, looks
from referee.bots.limits import Limits
from worker.queue.listings import list_upload


@pytest.mark.parametrize("share", [0.5, 0.6, 0.95])
def test_an_entry_on_the_threshold_is_marked_close_19_times_in_20(share):
    dice, sizes, verdicts = np.random.default_rng(7), np.diff([0, *looks(1600)]).tolist(), []
    for _ in range(1000):
        wins = zip(dice.binomial(sizes, share).tolist(), sizes, strict=True)
        verdicts.append(judge([[(1, w, w), (0, n - w, n - w)] for w, n in wins], share, 1600))
    assert all(verdict.is_final for verdict in verdicts)
    assert np.mean([verdict.close for verdict in verdicts]) >= 0.95


def test_deals_forfeited_together_count_as_one_piece_of_evidence():
    apart, together = ([[(0, 30, squares), (1, 70, 70)]] for squares in (30, 900))
    assert (judge(apart, 0.5, 1600).is_final, judge(together, 0.5, 1600).is_final) == (True, False)


def test_the_same_files_have_one_hash_however_they_are_packed():
    def packed(names, year, text="x = 1"):
        with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
            for name in names:
                archive.writestr(zipfile.ZipInfo(name, (year, 1, 1, 0, 0, 0)), f"{text} # {name}")
        return list_upload("bot.zip", file.getvalue(), Limits())[0].program_sha256

    names = ["bot.py", "helper.py"]
    assert packed(names, 2030) == packed(names[::-1], 2031) != packed(names, 2030, "x = 2")
