"""Preloading this module makes a fork server whose children can use NumPy."""

import io
import os
import sysconfig
from importlib import import_module
from typing import Any

import numpy
import numpy.fft
import numpy.linalg
import numpy.random

# BLAS maps its buffers at first use; made now, they do not count against a program's memory.
_square = numpy.eye(256)
numpy.linalg.solve(_square @ _square, _square)
del _square

# `numpy.testing` asks for these. Without the variable, they are looked for in the user database.
os.environ["PYTHONUSERBASE"] = "/"
sysconfig.get_config_vars()


def _fromfile(
    file: Any, dtype: Any = float, count: int = -1, sep: str = "", offset: int = 0
) -> Any:
    """The original needs a real descriptor, which a file served from memory has not."""
    if isinstance(file, str | bytes | os.PathLike):
        with open(file, "rb") as opened:
            return _fromfile(opened, dtype, count, sep, offset)
    if sep:
        return numpy.fromstring(file.read(), dtype, count, sep=sep)
    file.seek(offset, io.SEEK_CUR)
    size = numpy.dtype(dtype).itemsize
    data = file.read(count * size if count >= 0 else -1)
    return numpy.frombuffer(data, dtype, len(data) // size).copy()


def _load(file: Any, mmap_mode: str | None = None, *others: Any, **named: Any) -> Any:
    """A file served from memory cannot be mapped, and gains nothing by it."""
    return _plain_load(file, None, *others, **named)


def _open_table(path: Any, *others: Any, **named: Any) -> Any:
    """`loadtxt` only asks whether a file exists. Opening it gives the guard's clearer error."""
    try:
        return _plain_open_table(path, *others, **named)
    except FileNotFoundError:
        return open(path)


_tables = vars(import_module("numpy.lib._datasource"))
_plain_open_table, _tables["open"] = _tables["open"], _open_table
_plain_load: Any = numpy.load
vars(numpy).update(fromfile=_fromfile, load=_load)
