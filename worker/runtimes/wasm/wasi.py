"""WASI preview 1, as far as computing needs it. Nothing here depends on the host's state.

The layouts and numbers are those of the specification:
https://github.com/WebAssembly/WASI/blob/wasi-0.1/preview1/docs.md
"""

import posixpath
import struct
from collections.abc import Callable, Iterator

from referee.chance import derive
from referee.errors import FoulError
from worker.runtimes.wasm.console import LONGEST_LINE, Console
from worker.runtimes.wasm.files import EBADF, EINVAL, ROOT_DESCRIPTOR, Files, OpenFile, WasiError
from worker.runtimes.wasm.fuel import Fuel

_SERVED = """
    args_get:ii args_sizes_get:ii environ_get:ii environ_sizes_get:ii clock_res_get:ii
    clock_time_get:iIi fd_advise:iIIi fd_close:i fd_datasync:i fd_fdstat_get:ii
    fd_fdstat_set_flags:ii fd_filestat_get:ii fd_pread:iiiIi fd_prestat_get:ii
    fd_prestat_dir_name:iii fd_read:iiii fd_readdir:iiiIi fd_seek:iIii fd_sync:i fd_tell:ii
    fd_write:iiii path_filestat_get:iiiii path_open:iiiiiIIii path_readlink:iiiiii poll_oneoff:iiii
    proc_exit:i random_get:ii sched_yield:
    """
_FORBIDDEN = """
    fd_allocate:iII fd_fdstat_set_rights:iII fd_filestat_set_size:iI fd_filestat_set_times:iIIi
    fd_pwrite:iiiIi fd_renumber:ii path_create_directory:iii path_filestat_set_times:iiiiIIi
    path_link:iiiiiii path_remove_directory:iii path_rename:iiiiii path_symlink:iiiii
    path_unlink_file:iii proc_raise:i sock_accept:iii sock_recv:iiiiii sock_send:iiiii
    sock_shutdown:ii
    """
PARAMETERS = dict(entry.split(":") for entry in (_SERVED + _FORBIDDEN).split())
"""Each function's parameters: i has 32 bits, and I has 64. A library may import one unused."""

_FUEL_A_BYTE = 20
_USUAL_BUFFERS, _MOST_BUFFERS = 2, 1024
_MOST_BYTES = 2 * LONGEST_LINE
"""For one call. WASI lets a read or a write do less than was asked."""
_START_OF_2000 = 946_684_800 * 10**9
_TERMINAL, _FOLDER, _FILE = 2, 3, 4
_SEEK_RIGHTS, _WRITE_RIGHT, _ALL_RIGHTS = 0b100100, 1 << 6, 2**30 - 1
_CREATE_OR_TRUNCATE = 0b1001
_ROOT_NAME = b"/"
_WORD, _BUFFER = struct.Struct("<I"), struct.Struct("<II")
_SUBSCRIPTION, _EVENT = struct.Struct("<QB7xI4xQ8xH6x"), struct.Struct("<Q2xB5xQ8x")


class Wasi:
    """Each public method is the function of that name. Its arguments come unsigned."""

    def __init__(
        self,
        memory: Callable[[int, int], memoryview],
        console: Console,
        files: Files,
        fuel: Fuel,
        name: str,
    ) -> None:
        """`memory` gives the module's bytes at an address, of a size."""
        self._memory, self._console, self._files, self._fuel = memory, console, files, fuel
        self._argument = f"{name}\0".encode()
        self.reseed(0)

    def reseed(self, seed: int) -> None:
        self._seed, self._draws = str(seed), 0

    def function(self, name: str) -> Callable[..., None]:
        def forbid(*arguments: int) -> None:
            raise FoulError("forbidden", f"called {name}, which a bot may not use")

        return getattr(self, name, forbid)

    def _put(self, address: int, data: bytes) -> None:
        self._memory(address, len(data))[:] = data

    def _pack(self, address: int, layout: str, *values: int) -> None:
        self._put(address, struct.pack(layout, *values))

    def _path(self, address: int, size: int) -> str:
        return bytes(self._memory(address, min(size, 4096))).decode(errors="replace")

    def _buffers(self, address: int, count: int) -> Iterator[tuple[int, int]]:
        if count > _USUAL_BUFFERS:
            count = min(count, _MOST_BUFFERS)
            self._fuel.charge(1000 * count)
        return _BUFFER.iter_unpack(self._memory(address, 8 * count).tobytes())

    # The standard streams and files

    def fd_read(
        self, descriptor: int, buffers: int, count: int, result: int, offset: int | None = None
    ) -> None:
        done = 0
        for address, size in self._buffers(buffers, count):
            if done + size > _MOST_BYTES:
                size = _MOST_BYTES - done
            if descriptor == 0:
                data = self._console.read(size, may_wait=not done)
            else:
                data = self._files.read(descriptor, size, None if offset is None else offset + done)
                self._fuel.charge(len(data))
            self._memory(address, len(data))[:] = data
            done += len(data)
        _WORD.pack_into(self._memory(result, 4), 0, done)

    def fd_pread(self, descriptor: int, buffers: int, count: int, offset: int, result: int) -> None:
        self.fd_read(descriptor, buffers, count, result, offset)

    def fd_write(self, descriptor: int, buffers: int, count: int, result: int) -> None:
        if descriptor not in (1, 2):
            raise WasiError(EBADF)
        data = b""
        for address, size in self._buffers(buffers, count):
            data += self._memory(address, min(size, _MOST_BYTES - len(data)))
        # The charge is the same whether or not anyone keeps the log.
        self._fuel.charge(_FUEL_A_BYTE * len(data) + 5000 * data.count(b"\n"))
        self._console.write(descriptor, data)
        _WORD.pack_into(self._memory(result, 4), 0, len(data))

    def fd_prestat_get(self, descriptor: int, result: int) -> None:
        if descriptor != ROOT_DESCRIPTOR:
            raise WasiError(EBADF)
        self._pack(result, "<II", 0, len(_ROOT_NAME))

    def fd_prestat_dir_name(self, descriptor: int, result: int, size: int) -> None:
        self._put(result, _ROOT_NAME[:size])

    def fd_fdstat_get(self, descriptor: int, result: int) -> None:
        # The standard streams pass for a terminal, so that C flushes each line by itself.
        kind = _TERMINAL if descriptor < 3 else _kind(self._files.get(descriptor))
        rights = _ALL_RIGHTS & ~_SEEK_RIGHTS if descriptor < 3 else _ALL_RIGHTS
        self._pack(result, "<B7xQQ", kind, rights, _ALL_RIGHTS)

    def fd_filestat_get(self, descriptor: int, result: int) -> None:
        self._describe(None if descriptor < 3 else self._files.get(descriptor), result)

    def path_filestat_get(self, folder: int, flags: int, path: int, size: int, result: int) -> None:
        self._describe(self._files.find(folder, self._path(path, size)), result)

    def _describe(self, file: OpenFile | None, result: int) -> None:
        kind, size = (_kind(file), len(file.content or b"")) if file else (_TERMINAL, 0)
        self._pack(result, "<16xB7xQQ24x", kind, 1, size)

    def path_open(
        self, folder: int, lookup: int, path: int, size: int, how: int, rights: int, *rest: int
    ) -> None:
        name = self._path(path, size)
        if how & _CREATE_OR_TRUNCATE or rights & _WRITE_RIGHT:
            raise FoulError(
                "forbidden", f"opened {name} for writing; a bot may only read its files"
            )
        self._put(rest[-1], _WORD.pack(self._files.open(folder, name)))

    def path_readlink(self, *arguments: int) -> None:
        raise WasiError(EINVAL)

    def fd_close(self, descriptor: int) -> None:
        if descriptor >= 3:
            self._files.close(descriptor)

    def fd_seek(self, descriptor: int, offset: int, whence: int, result: int) -> None:
        signed = offset - 2**64 if offset >= 2**63 else offset
        self._pack(result, "<Q", self._files.seek(descriptor, signed, whence))

    def fd_tell(self, descriptor: int, result: int) -> None:
        self.fd_seek(descriptor, 0, 1, result)

    def fd_readdir(self, descriptor: int, buffer: int, size: int, start: int, result: int) -> None:
        data, listing = b"", self._files.listing(descriptor)
        self._fuel.charge(10_000 * len(listing))
        for number, file in enumerate(listing[start:], start + 1):
            name = posixpath.basename(file.path).encode()
            data += struct.pack("<QQIB3x", number, number, len(name), _kind(file)) + name
        self._put(buffer, data[:size])
        self._put(result, _WORD.pack(min(size, len(data))))

    def sched_yield(self, *arguments: int) -> None:
        """This and its aliases have nothing to do."""

    fd_advise = fd_sync = fd_datasync = fd_fdstat_set_flags = environ_get = sched_yield

    # The process, its clocks and its randomness

    def args_sizes_get(self, count: int, size: int) -> None:
        self._put(count, _WORD.pack(1))
        self._put(size, _WORD.pack(len(self._argument)))

    def args_get(self, pointers: int, buffer: int) -> None:
        self._put(pointers, _WORD.pack(buffer))
        self._put(buffer, self._argument)

    def environ_sizes_get(self, count: int, size: int) -> None:
        self._put(count, bytes(4))
        self._put(size, bytes(4))

    def proc_exit(self, status: int) -> None:
        raise FoulError("crash", f"exited with status {status}; a bot must go on reading questions")

    def clock_res_get(self, clock: int, result: int) -> None:
        self._pack(result, "<Q", 1)

    def clock_time_get(self, clock: int, precision: int, result: int) -> None:
        self._pack(result, "<Q", self._now(clock))

    def _now(self, clock: int) -> int:
        return self._fuel.nanoseconds() + (_START_OF_2000 if clock == 0 else 0)

    def poll_oneoff(self, subscriptions: int, events: int, count: int, result: int) -> None:
        """Every descriptor is ready at once. Sleeping uses up as much fuel as computing would."""
        if not 0 < count <= _MOST_BUFFERS:
            raise WasiError(EINVAL)
        self._fuel.charge(5000 * count)
        waits = []
        for tag, kind, clock, timeout, flags in _SUBSCRIPTION.iter_unpack(
            self._memory(subscriptions, count * _SUBSCRIPTION.size)
        ):
            wait = 0 if kind else max(0, timeout - (self._now(clock) if flags & 1 else 0))
            waits.append((wait, _EVENT.pack(tag, kind, 1)))
        shortest = min(wait for wait, _ in waits)
        self._fuel.sleep(shortest)
        ready = [event for wait, event in waits if wait == shortest]
        self._put(events, b"".join(ready))
        self._put(result, _WORD.pack(len(ready)))

    def random_get(self, buffer: int, size: int) -> None:
        self._fuel.charge(_FUEL_A_BYTE * size)
        place = self._memory(buffer, size)
        for start in range(0, size, _MOST_BYTES):
            part = place[start : start + _MOST_BYTES]
            self._draws += 1
            part[:] = derive(self._seed, f"entropy {self._draws}", len(part)).to_bytes(len(part))


def _kind(file: OpenFile) -> int:
    return _FOLDER if file.content is None else _FILE
