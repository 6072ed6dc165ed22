"""Takes the debugging information out of a module, and leaves the names of its functions.

zig's linker keeps both or neither. The layout is in
https://webassembly.github.io/spec/core/binary/modules.html#sections
"""

_HEADER_BYTES = 8
_CUSTOM = 0


def without_debugging_information(module: bytes) -> bytes:
    kept, start = [module[:_HEADER_BYTES]], _HEADER_BYTES
    while start < len(module):
        size, body = _number(module, start + 1)
        name = _number(module, body)[1]
        if not (module[start] == _CUSTOM and module.startswith(b".debug_", name)):
            kept.append(module[start : body + size])
        start = body + size
    return b"".join(kept)


def _number(data: bytes, start: int) -> tuple[int, int]:
    """An unsigned LEB128 number, and where it ends."""
    value = 0
    for place, byte in enumerate(data[start : start + 5]):
        value |= (byte & 0x7F) << 7 * place
        if byte < 0x80:
            return value, start + place + 1
    return value, len(data)
