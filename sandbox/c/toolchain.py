"""Finds the host's `cc`, and the files that it cannot work without."""

import os
import re
import shutil
import subprocess
from typing import NamedTuple

from sandbox.errors import SandboxError

INSTALL = "install gcc and the C library's headers (Debian, Ubuntu: gcc libc6-dev; Fedora: gcc)"
_SYSTEM_PATH = ("/usr/bin", "/bin")


class NoCompilerError(SandboxError):
    """This host has no C compiler, or no way to confine one."""

    def __init__(self, cause: str, remedy: str = INSTALL) -> None:
        super().__init__(f"{cause}; {remedy}")
        self.cause, self.remedy = cause, remedy


class Toolchain(NamedTuple):
    cc: str
    search_path: str
    support: tuple[str, ...]
    """The compiler's own static library, if it has one, for such things as complex division."""
    runnable: tuple[str, ...]
    """Programs and their shared libraries, file by file."""
    readable: tuple[str, ...]
    """The folders of headers, and a few files that the linker and the loader need."""


def find_toolchain() -> Toolchain:
    """Asks the compiler itself. It runs unconfined here, but reads nothing of a stranger's."""
    cc = _find_cc()
    search_path = os.pathsep.join([os.path.dirname(cc), *_SYSTEM_PATH])

    def ask(*command: str) -> str:
        try:
            return subprocess.run(
                command,
                env={"PATH": search_path, "LC_ALL": "C"},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="surrogateescape",
                timeout=60,
            ).stdout
        except subprocess.TimeoutExpired:
            raise SandboxError(f"{command[0]} gave no answer within a minute") from None
        except OSError as error:
            raise NoCompilerError(f"{command[0]} cannot be run ({error.strerror})") from None

    parts = (
        ask(cc, f"-print-prog-name={name}").strip() for name in ("cc1", "collect2", "as", "ld")
    )
    programs = [cc, *filter(None, (shutil.which(part, path=search_path) for part in parts))]
    libraries = re.findall(r"(/.*) \(0x", ask("ldd", *_existing(programs)))
    details = ask(cc, "-E", "-v", "-xc", os.devnull)
    listing = details.partition("<...> search starts here:\n")[2]
    headers = [line.strip() for line in listing.partition("End of search list")[0].splitlines()]
    support = _existing([ask(cc, "-print-libgcc-file-name").strip()])
    own = [*support, ask(cc, "-print-file-name=liblto_plugin.so")]
    own += re.findall(r"(?m)^(?:Reading specs from|Configuration file:) (.*)", details)
    own += [os.path.join(os.path.dirname(p), "liblto_plugin.so") for p in programs]
    # What lies in /usr/local/include is the operator's, and no part of the toolchain.
    headers = [folder for folder in headers if not folder.startswith("/usr/local/include")]
    readable = [*headers, *map(str.strip, own), "/etc/ld.so.cache"]
    runnable = _existing([*programs, *libraries])
    return Toolchain(cc, search_path, support, runnable, _existing(readable))


def _find_cc() -> str:
    for folder in os.get_exec_path():
        found = shutil.which("cc", path=folder)
        # A compiler cache would keep strangers' code outside the scratch folder.
        if found and not os.path.realpath(found).endswith("ccache"):
            return os.path.abspath(found)
    raise NoCompilerError("there is no C compiler (no cc on PATH)")


def _existing(paths: list[str]) -> tuple[str, ...]:
    return tuple({os.path.realpath(p): 0 for p in paths if os.path.isabs(p) and os.path.exists(p)})
