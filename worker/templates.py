"""The templates that bots are forked from, started when first needed and then kept warm."""

from collections.abc import Sequence
from typing import Self

from referee.bots.program import Program
from referee.games import NAMES
from sandbox.template import Template


class Templates:
    guest = "worker.guest"

    def __init__(self, games: Sequence[str] = NAMES) -> None:
        self._preload = [f"referee.games.{name}._rules" for name in games]
        self._started: dict[bool, Template] = {}

    def for_program(self, program: Program) -> Template:
        with_numpy = program.mentions_numpy
        template = self._started.get(with_numpy)
        if template is None or not template.alive:
            if template:
                template.close()
            preload = [*self._preload, *["sandbox.inside.with_numpy"] * with_numpy]
            packages = ["referee", *["numpy"] * with_numpy]
            template = self._started[with_numpy] = Template(self.guest, preload, packages)
        return template

    def close(self) -> None:
        while self._started:
            self._started.popitem()[1].close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
