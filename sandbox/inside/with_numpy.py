"""Preloading this module makes a template whose children can use NumPy."""

import io
import os
from typing import Any

import numpy
import numpy.fft
import numpy.linalg
import numpy.random

# BLAS maps its buffers at first use; made now, they do not count against a program's memory.
_square = numpy.eye(256)
numpy.linalg.solve(_square @ _square, _square)
del _square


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


vars(numpy)["fromfile"] = _fromfile
