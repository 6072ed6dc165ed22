"""Tries the C compiler, and its walls, for real on this host."""

from sandbox.c.compiler import Compiler
from sandbox.c.toolchain import NoCompilerError
from sandbox.errors import SandboxError
from sandbox.host.selftest import Wall

_NAME = "C compiler"


def examine_compiler() -> Wall:
    """Not a required wall: without it C is refused, and all else works."""
    try:
        compiler = Compiler()
    except NoCompilerError as error:
        return Wall(_NAME, False, False, f"C players are refused: {error.cause}", error.remedy)
    except SandboxError as error:
        return Wall(_NAME, False, False, str(error), "remove that cause, and try again")
    return Wall(
        _NAME,
        True,
        False,
        f"{compiler.toolchain.cc} works, and was refused a file outside its toolchain",
        "",
    )
