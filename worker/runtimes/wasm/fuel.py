"""Time, counted in fuel: about one unit for each WebAssembly instruction."""

import ctypes

from wasmtime import Store
from wasmtime import _ffi as ffi

from referee.errors import FoulError

_MOST_OWED = 1_000_000
"""Setting a store's fuel is slow, so small charges are gathered up to this much."""
_get_fuel = ffi.dll["wasmtime_context_get_fuel"]
_get_fuel.restype = None  # It fails only for an engine that counts no fuel.


class Fuel:
    def __init__(self, store: Store, per_second: int, budget: int) -> None:
        self._store, self._per_second = store, per_second
        self._budget = self._used_before = self._owed = 0
        # Each question tells the fuel, and `Store.get_fuel` would build these anew every time.
        self._reading = ctypes.c_uint64()
        self._reference = ctypes.byref(self._reading)
        store.set_fuel(0)
        self.renew(budget)

    def renew(self, budget: int) -> None:
        self._used_before, self._budget, self._owed = self.used(), budget, 0
        self._store.set_fuel(budget)

    def left(self) -> int:
        _get_fuel(self._store._context(), self._reference)
        left = self._reading.value - self._owed
        return left if left > 0 else 0

    def used(self) -> int:
        """Since the module was loaded."""
        return self._used_before + self._budget - self.left()

    def nanoseconds(self) -> int:
        return self.used() * 10**9 // self._per_second

    def charge(self, amount: int) -> None:
        """For work that the host does on the module's behalf."""
        self._owed += amount
        if self._owed > _MOST_OWED:
            left, self._owed = self.left(), 0
            self._store.set_fuel(left)
            if not left:
                raise self.exhausted()

    def sleep(self, nanoseconds: int) -> None:
        self.charge(nanoseconds * self._per_second // 10**9)

    def exhausted(self) -> FoulError:
        seconds = self._budget / self._per_second
        return FoulError("time", f"used up its {self._budget:,} units of fuel ({seconds:g} s)")
