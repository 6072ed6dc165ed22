"""Gives a bot generators of its own, all fed from its seat's seed, so that it repeats exactly."""

import os
import random
from importlib import import_module
from typing import Any, TypeAlias

from referee.chance import derive

Overrides: TypeAlias = list[tuple[dict[str, Any], dict[str, Any]]]
"""Namespaces, each with the values that it holds while the bot runs."""

_plain_seed = random.Random.seed


def _seed_through_python(self: random.Random, a: Any = None, version: int = 2) -> None:
    # As the original, except that the entropy is looked up by name, so it can be replaced.
    _plain_seed(self, int.from_bytes(vars(random)["_urandom"](32)) if a is None else a, version)


class Entropy:
    def __init__(self, with_numpy: bool) -> None:
        random.Random.seed = _seed_through_python  # type: ignore[method-assign]
        self._seed = self._draws = 0
        self._generator = random.Random(0)
        self._numpy_generator: Any = None
        self.overrides: Overrides = [
            (vars(os), {"urandom": self._urandom}),
            (vars(random), {"_urandom": self._urandom, **_methods(random, self._generator)}),
        ]
        if with_numpy:
            numpy_random = import_module("numpy.random")
            # Given a bare number, RandomState first asks the kernel for entropy all the same.
            self._numpy_generator = numpy_random.RandomState(numpy_random.MT19937(0))
            methods = _methods(numpy_random, self._numpy_generator)
            methods["ranf"] = methods["sample"] = methods["random_sample"]
            self.overrides.append((vars(numpy_random), methods))

    def reseed(self, seed: int) -> None:
        self._seed, self._draws = seed, 0
        self._generator.seed(seed)
        if self._numpy_generator is not None:
            self._numpy_generator.seed(derive(str(seed), "numpy", 4))

    def _urandom(self, size: int) -> bytes:
        self._draws += 1
        return derive(str(self._seed), f"entropy {self._draws}", size).to_bytes(size)


def _methods(module: Any, generator: object) -> dict[str, Any]:
    """The module's functions that are really methods of one hidden generator, on another one."""
    return {name: getattr(generator, name) for name in module.__all__ if hasattr(generator, name)}
