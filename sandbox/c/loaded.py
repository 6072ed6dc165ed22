"""A C program in a child's memory, bound to its runtime and to the allowed part of the library."""

import ctypes
from collections.abc import Callable, Collection
from ctypes import c_char_p, c_int, c_size_t, c_void_p, py_object
from typing import Any, NoReturn

from sandbox.c.elf import Image
from sandbox.c.names import FROM_RUNTIME, LINKABLE
from sandbox.inside import kernel

_LC_ALL = 6
_dlsym = ctypes.PYFUNCTYPE(c_void_p, c_void_p, c_char_p)(("dlsym", kernel.libc))
_Start = ctypes.PYFUNCTYPE(None, *[c_void_p] * 3, py_object, py_object, c_size_t)
_Seed = ctypes.PYFUNCTYPE(None, c_char_p, c_size_t)
_Procedure = ctypes.PYFUNCTYPE(None)
_Function = ctypes.PYFUNCTYPE(c_int)

# A C program starts in the C locale. In another, the library would open its conversion tables.
kernel.libc.setlocale(_LC_ALL, b"C")
# Python need not be linked to the maths library itself.
_libm = ctypes.CDLL("libm.so.6", ctypes.RTLD_GLOBAL)


def library_address(name: str) -> int:
    """0 if the process has no such symbol."""
    return _dlsym(None, name.encode()) or 0


class LoadedProgram:
    """Maps a program without running any of it.

    `on_message(level, text)` gets each `debugmsg`, and `on_fault(kind, file, line, text)` whatever
    the runtime stops the program for. The program may leave the names in `optional` undefined.
    """

    def __init__(
        self,
        runtime: bytes,
        image: bytes,
        optional: Collection[str],
        heap_bytes: int,
        on_message: Callable[[int, bytes], None],
        on_fault: Callable[[str, bytes, int, bytes], NoReturn],
    ) -> None:
        self._runtime, self._image = Image(runtime), Image(image)
        self._runtime.map(library_address)
        self._image.map(lambda name: 0 if name in optional else self._resolve(name))
        self._listeners = on_message, on_fault  # The runtime holds no reference of its own.
        # The runtime calls Python directly: creating a ctypes callback may need a temporary file.
        borrowed = map(library_address, ("aligned_alloc", "free", "PyObject_CallFunction"))
        _Start(self._runtime.address("start"))(*borrowed, *self._listeners, heap_bytes)
        self._seed = _Seed(self._runtime.address("seed"))
        self.log_level = c_int.from_address(self._runtime.address("log_level"))
        self.held_bytes = c_size_t.from_address(self._runtime.address("held_bytes"))

    def _resolve(self, name: str) -> int:
        if name in FROM_RUNTIME:
            return self._runtime.address(f"player_{name}")
        if name in LINKABLE and (address := library_address(name)):
            return address
        raise ValueError(f"uses {name}, which is not offered")

    def reseed(self, seed: int) -> None:
        """Afterwards `rand()` gives what `random.Random(seed).getrandbits(31)` does."""
        words = max(1, (seed.bit_length() + 31) // 32)
        self._seed(seed.to_bytes(4 * words, "little"), words)

    def construct(self) -> None:
        for address in self._image.constructors():
            _Procedure(address)()

    def function_behind(self, pointer: str) -> Any:
        """The function that an exported pointer points to, or None. It returns an int."""
        address = c_void_p.from_address(self._image.address(pointer)).value
        return _Function(address) if address else None
