"""A C program's files, as the compiler is to see them in its scratch folder."""

import posixpath
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sandbox.c.names import SOURCE_FOLDER

_LONGEST_NAME_BYTES = 255


class Sources(NamedTuple):
    files: Mapping[str, bytes]
    """The author's, by relative path. None begins with a dot, unless it is the only one."""
    units: Sequence[str]
    """Those to compile. The first holds the callbacks; the rest see CARDHALL_HELPER defined."""
    headers: Mapping[str, bytes]
    """Ours, by name."""

    def unit_paths(self) -> list[str]:
        """A unit's own name could be anything, so the compiler gets a copy that lies beside it."""
        return [
            posixpath.join(SOURCE_FOLDER, posixpath.dirname(unit), f".unit-{number}.c")
            for number, unit in enumerate(self.units)
        ]

    def include_flags(self) -> list[str]:
        """Stands in for the -I options of the author's Makefile. <math.h> stays the system's."""
        folders = {posixpath.dirname(path) for path in self.files if path.endswith(".h")}
        return [
            flag + SOURCE_FOLDER + folder
            for folder in sorted(folders)
            for flag in ("-iquote", "-idirafter")
        ]

    def scratch_files(self) -> dict[str, bytes]:
        written = {
            SOURCE_FOLDER + path: data
            for path, data in self.files.items()
            # A copy of our header, such as Tourk's own, would not export the callbacks.
            if posixpath.basename(path) not in self.headers
        }
        for number, (unit, path) in enumerate(zip(self.units, self.unit_paths(), strict=True)):
            name = b"".join(b"\\%03o" % byte for byte in (SOURCE_FOLDER + unit).encode())
            mark = b"#define CARDHALL_HELPER\n" if number else b""
            written[path] = mark + b'#line 1 "%s"\n%s\n' % (name, self.files[unit])
        return {path: data for path, data in written.items() if _fits(path)} | dict(self.headers)


def _fits(path: str) -> bool:
    return all(len(name) <= _LONGEST_NAME_BYTES for name in path.encode().split(b"/"))
