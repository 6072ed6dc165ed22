"""Writes decisions as JSON lines or as NumPy arrays, one row at a time."""

import gzip
import json
import shutil
import tempfile
import zipfile
from collections.abc import Iterable
from contextlib import ExitStack
from io import BufferedWriter
from typing import IO, Any

import numpy as np
from numpy.lib.format import write_array, write_array_header_1_0

from cardhall.learning.recorded import Decision
from referee.encoding import encoding_of
from referee.game import game_of
from referee.learning import action_among, mask_of
from referee.tabletop import as_json

_PLAIN_FIELDS = ("match", "deal", "rotation", "seat", "payoff")
_NO_ACTION = -1


def write_lines(decisions: Iterable[Decision], file: IO[bytes]) -> dict[str, int]:
    rows = 0
    for decision in decisions:
        row = {name: getattr(decision, name) for name in (*_PLAIN_FIELDS, "bot", "move", "legal")}
        row |= {"asked": decision.view.asked, "view": as_json(decision.view)}
        file.write(json.dumps(row, separators=(",", ":")).encode() + b"\n")
        rows += 1
    return {"decisions": rows}


class _Column:
    """An array's rows, kept on disk until their number is known, which its header must state."""

    def __init__(self, spill: IO[bytes], first: Any) -> None:
        self._spill, self._dtype, self._shape = spill, first.dtype, first.shape
        # The rows are mostly zeros, so this keeps gigabytes off the disk.
        packer: Any = gzip.GzipFile(fileobj=spill, mode="wb", compresslevel=1)
        self.writer = BufferedWriter(packer, 2**18)

    def copy_to(self, file: IO[bytes], rows: int) -> None:
        self.writer.close()
        self._spill.seek(0)
        header = {"descr": self._dtype.str, "fortran_order": False, "shape": (rows, *self._shape)}
        write_array_header_1_0(file, header)
        with gzip.GzipFile(fileobj=self._spill, mode="rb") as unpacked:
            shutil.copyfileobj(unpacked, file)


def write_arrays(decisions: Iterable[Decision], file: IO[bytes]) -> dict[str, int]:
    columns: dict[str, _Column] = {}
    bots: dict[str, int] = {}
    rows = left_out = 0
    with ExitStack() as stack:
        for decision in decisions:
            row = _as_arrays(decision, bots.setdefault(decision.bot, len(bots)))
            for name, value in row.items():
                if not rows:
                    columns[name] = _Column(stack.enter_context(tempfile.TemporaryFile()), value)
                    stack.callback(columns[name].writer.close)
                columns[name].writer.write(value)
            rows += 1
            left_out += int(row["action"]) == _NO_ACTION
        if rows:
            game = game_of(decision.view)
            version = encoding_of(game).version
            about = {"bots": list(bots), "game": game.name, "encoding_version": version}
            _write_zip(file, columns, rows, about)
    return {"decisions": rows, "without_action": left_out}


def _as_arrays(decision: Decision, bot: int) -> dict[str, Any]:
    view = decision.view
    encoding = encoding_of(game_of(view))
    moves = encoding.moves(view)
    action = action_among(encoding, moves, decision.move)
    return {
        "observation": np.asarray(encoding.features(view), np.float32),
        "action_mask": mask_of(moves, encoding.action_count(view)),
        "action": np.int32(_NO_ACTION if action is None else action),
        "bot": np.int32(bot),
        **{name: np.int32(getattr(decision, name)) for name in _PLAIN_FIELDS},
    }


def _write_zip(
    file: IO[bytes], columns: dict[str, _Column], rows: int, about: dict[str, Any]
) -> None:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, column in columns.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                column.copy_to(member, rows)
        for name, value in about.items():
            with archive.open(f"{name}.npy", "w") as member:
                write_array(member, np.array(value))
