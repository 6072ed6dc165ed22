"""Stands in for a standard module that is not offered, so that merely importing it is no foul.

A bot's training code may need `multiprocessing` or `subprocess`, and never run here.
"""

import ast
import sys
import traceback
from collections.abc import Callable
from typing import Any, NoReturn

from sandbox.offered import OFFERED


class Placeholder:
    """The module, or anything taken from it. Any other use raises."""

    def __init__(self, name: str, error: Callable[[str], Exception]) -> None:
        self.__name, self.__error = name, error

    def __getattr__(self, attribute: str) -> Any:
        if attribute.startswith("_"):
            raise AttributeError(attribute)
        name = f"{self.__name}.{attribute}"
        if name in OFFERED and name in sys.modules:
            return sys.modules[name]
        return Placeholder(name, self.__error)

    def __refuse(self, *arguments: object, **named: object) -> NoReturn:
        raise self.__error(self.__name)

    __call__ = __bool__ = __iter__ = __getitem__ = __index__ = __str__ = __mro_entries__ = __refuse


def is_inside_try(root: str, source_text: Callable[[str], str]) -> bool:
    """Whether the program is ready to catch a failed import. It then gets one, and does without."""
    for frame, line in traceback.walk_stack(sys._getframe()):
        file = frame.f_code.co_filename
        for node in ast.walk(ast.parse(source_text(file))) if file.startswith(root) else ():
            guarded = node.body if isinstance(node, ast.Try | ast.TryStar | ast.With) else ()
            if any(each.lineno <= line <= (each.end_lineno or 0) for each in guarded):
                return True
    return False
