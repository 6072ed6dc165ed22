"""Maps a shared object from memory, for a child that can open no file.

An image is hostile, and nothing here defends against that: its code is about to run in this very
process. The layouts are those of the System V ABI for 64-bit, little-endian machines.
"""

import ctypes
import mmap
import struct
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from sandbox.inside import kernel

_HEADER = struct.Struct("<18xH12xQQ8xH2xH")
_SEGMENT = struct.Struct("<IIQQ8xQQQ")
_SECTION = struct.Struct("<4xI8xQQQI20x")
_SYMBOL = struct.Struct("<I2xHQ8x")
_RELOCATION = struct.Struct("<QIIq")
_PT_LOAD, _PT_GNU_STACK = 1, 0x6474E551
_PROT_GROWSDOWN = 0x01000000
_SHT_RELA, _SHT_DYNSYM, _SHT_INIT_ARRAY, _SHT_RELR = 4, 11, 14, 19
_PROTECTIONS = {4: mmap.PROT_READ, 2: mmap.PROT_WRITE, 1: mmap.PROT_EXEC}
# For x86-64 and arm64: the relocations to a symbol's address, and the one to the image's own.
_RELOCATION_TYPES = {62: ((1, 6, 7), 8), 183: ((257, 1025, 1026), 1027)}


class _Segment(NamedTuple):
    kind: int
    flags: int
    offset: int
    address: int
    file_size: int
    size: int
    alignment: int


class _Section(NamedTuple):
    kind: int
    address: int
    offset: int
    size: int
    link: int


class _Symbol(NamedTuple):
    name: str
    defined: bool
    address: int


class Image:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._machine, segments_at, sections_at, segments, sections = _HEADER.unpack_from(data)
        rows = self._table(_SEGMENT, segments_at, segments * _SEGMENT.size)
        found = list(map(_Segment._make, rows))
        self._runs_on_stack = any(s.kind == _PT_GNU_STACK and s.flags & 1 for s in found)
        self._segments = [segment for segment in found if segment.kind == _PT_LOAD]
        rows = self._table(_SECTION, sections_at, sections * _SECTION.size)
        self._sections = list(map(_Section._make, rows))
        (table,) = self._sections_of(_SHT_DYNSYM)
        names_at = self._sections[table.link].offset
        self._symbols = [
            _Symbol(self._text(names_at + name), section != 0, address)
            for name, section, address in self._table(_SYMBOL, table.offset, table.size)
        ]
        self.needs = [symbol.name for symbol in self._symbols[1:] if not symbol.defined]
        self.exports = {symbol.name: symbol.address for symbol in self._symbols if symbol.defined}
        self._base = 0

    def _table(self, row: struct.Struct, offset: int, size: int) -> Iterator[tuple[int, ...]]:
        return row.iter_unpack(self._data[offset : offset + size])

    def _text(self, offset: int) -> str:
        return self._data[offset : self._data.index(0, offset)].decode(errors="replace")

    def _sections_of(self, kind: int) -> list[_Section]:
        return [section for section in self._sections if section.kind == kind]

    def map(self, resolve: Callable[[str], int]) -> None:
        """Runs none of the image's code. `resolve` gives the address for each of `needs`."""
        alignment = max(mmap.PAGESIZE, *(segment.alignment for segment in self._segments))
        size = max(segment.address + segment.size for segment in self._segments)
        writable, private = mmap.PROT_READ | mmap.PROT_WRITE, mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS
        try:
            start = kernel.call("mmap", 0, size + alignment, writable, private, -1, 0)
        except OSError:
            raise MemoryError from None
        self._base = start + -start % alignment
        for segment in self._segments:
            content = self._data[segment.offset : segment.offset + segment.file_size]
            ctypes.memmove(self._base + segment.address, content, len(content))
        self._relocate(resolve)
        for segment in self._segments:
            first = self._base + segment.address - segment.address % mmap.PAGESIZE
            rights = sum(right for flag, right in _PROTECTIONS.items() if segment.flags & flag)
            end = self._base + segment.address + segment.size
            kernel.call("mprotect", first, end - first, rights)
        if self._runs_on_stack:
            _make_stack_executable()

    def _relocate(self, resolve: Callable[[str], int]) -> None:
        if self._sections_of(_SHT_RELR):
            raise ValueError("the linker packed its relocations, which is not supported")
        to_symbol, to_base = _RELOCATION_TYPES[self._machine]
        needed = {name: resolve(name) for name in self.needs}
        for section in self._sections_of(_SHT_RELA):
            for at, kind, index, addend in self._table(_RELOCATION, section.offset, section.size):
                if kind == to_base:
                    value = self._base
                elif kind in to_symbol:
                    symbol = self._symbols[index]
                    value = self._base + symbol.address if symbol.defined else needed[symbol.name]
                elif kind == 0:
                    continue
                else:
                    raise ValueError(f"uses an extension that is not ISO C (relocation {kind})")
                ctypes.c_uint64.from_address(self._base + at).value = value + addend

    def address(self, name: str) -> int:
        return self._base + self.exports[name]

    def constructors(self) -> Iterator[int]:
        for section in self._sections_of(_SHT_INIT_ARRAY):
            pointers = ctypes.c_uint64 * (section.size // 8)
            yield from pointers.from_address(self._base + section.address)


def _make_stack_executable() -> None:
    """As the system's loader does. A GNU nested function is called through code on the stack."""
    top = ctypes.c_size_t.in_dll(kernel.libc, "__libc_stack_end").value
    rights = mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC | _PROT_GROWSDOWN
    # If the system refuses, the program may still never take such a function's address.
    with suppress(OSError):
        kernel.call("mprotect", top - top % mmap.PAGESIZE, mmap.PAGESIZE, rights)
