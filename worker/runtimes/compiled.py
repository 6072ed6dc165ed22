"""What the runtimes of compiled languages share: each version is compiled once for each worker."""

import hashlib
import marshal
import threading
from abc import abstractmethod
from collections.abc import Callable
from typing import Generic, TypeVar

from referee.bots.limits import MIB
from referee.errors import FoulError, InputError
from sandbox.errors import SandboxError
from worker.seats.player import SandboxedPlayer

Build = TypeVar("Build")

KEPT_BYTES = 64 * MIB


class BuildCache(Generic[Build]):
    """Drops the least recently used builds once they pass KEPT_BYTES."""

    def __init__(self, size_of: Callable[[Build], int]) -> None:
        self._size_of = size_of
        self._kept: dict[bytes, Build] = {}
        self._lock = threading.Lock()

    def get(self, inputs: object, build: Callable[[], Build]) -> Build:
        """`inputs` is plain data that holds all that the build depends on."""
        key = hashlib.sha256(marshal.dumps(inputs, 2)).digest()  # type: ignore[arg-type]
        with self._lock:
            found = self._kept.pop(key, None)
            if found is not None:
                return self._kept.setdefault(key, found)
        found = build()  # Outside the lock, so that one table's slow build delays no other.
        with self._lock:
            self._kept[key] = found
            while len(self._kept) > 1 and sum(map(self._size_of, self._kept.values())) > KEPT_BYTES:
                del self._kept[next(iter(self._kept))]
        return found


class CompiledPlayer(SandboxedPlayer, Generic[Build]):
    _built: Build | None = None

    @abstractmethod
    def _compile(self) -> Build:
        """Raises FoulError for a fault in the bot, and InputError if there is no compiler."""

    def check_loads(self) -> None:
        self._built = self._compile()
        super().check_loads()

    def _build(self) -> Build:
        """The bot compiled when it was accepted, so a failure now is not its foul."""
        try:
            self._built = self._compile() if self._built is None else self._built
        except (FoulError, InputError) as error:
            raise SandboxError(f"an accepted bot cannot be built: {error}") from None
        return self._built
