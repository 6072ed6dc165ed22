"""What passes over a child's pipes.

The child trusts the host. So a short request of plain data is marshalled, which is quickest, and
any other is a header and a pickle. A reply is one line: a tag and JSON, since the host does not
trust the child.
"""

import struct

STDERR_FD, REQUESTS_FD, REPLIES_FD = 2, 3, 4
SHORT_REQUEST_BYTES = 4096
"""A pipe takes this much whole or not at all, so such a request needs no length."""
HEADER = struct.Struct("<xI")
"""A zero, which no short request begins with, and the pickle's length."""
MAX_REPLY_BYTES = 1024 * 1024
WAIT_RESULT = struct.Struct("i4x4l112x")
"""What `wait4` tells of a dead child: its status, then a `struct rusage`, CPU times first."""

ANSWER = b"="
"""Any JSON. Ends the exchange."""
FAULT = b"!"
"""[kind, message, traceback]. Ends the process."""
MESSAGE = b"#"
"""[level, text]"""
IMPORT = b"?"
"""A module's name. The host sends its code."""
QUESTION = b"@"
"""A string. The host sends its answer, and only then may the child ask again."""

FAULT_KINDS = ("illegal_move", "crash", "time", "memory", "forbidden", "leak")
"""The faults that a child may report. "time" is for fuel: the host alone judges CPU time."""

QUICK_ANSWERS: dict[int | None, bytes] = {
    None: b"=null\n",
    **{number: b"=%d\n" % number for number in range(512)},
}

PID_PLACEHOLDER = 0x7EADBEEF
"""Stands in the compiled filter for the child's own process id, which the child fills in."""
TRAP_NOTICE = "forbidden system call"
