"""Says what an upload is instead, when it is not a bot."""

import re
from collections.abc import Collection

from referee.bots.source import decode_source
from referee.bots.uploads import Upload
from referee.errors import InputError
from worker.runtimes.interface import Runtime

_OTHER_KINDS = (
    (rb"\x7fELF|MZ.{0,200}\0\0|\xcf\xfa\xed\xfe|\xca\xfe\xba\xbe", "a compiled program"),
    (rb".[\x0c-\x0f]\r\n[\0-\x03]\0\0\0|\x03\xf3\r\n", "compiled Python (.pyc)"),
    (rb"%PDF-", "a PDF document"),
    (rb"\xd0\xcf\x11\xe0", "an Office document"),
    (rb"\{\\rtf", "a rich-text document"),
    (rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html)", "a web page"),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", "an image"),
    (
        rb"7z\xbc\xaf|Rar!|\xfd7zXZ|BZh\d1AY|\x28\xb5\x2f\xfd",
        "an archive, but not a zip or a .tar.gz",
    ),
)
_OTHER_LANGUAGES = (
    ".cpp",
    ".cc",
    ".cxx",
    ".cs",
    ".java",
    ".js",
    ".ts",
    ".rs",
    ".go",
    ".rb",
    ".zig",
)
_BUILD_IT = (
    "a server does not compile this language. Send a WebAssembly module instead: `cardhall submit` "
    "and `cardhall build` make one from C, C++ or Rust"
)


def refuse_unless_source(upload: Upload, runtimes: Collection[Runtime]) -> None:
    """For a single file, whose name says little: it may be a document that was renamed."""
    name, data, advice = upload.name, upload.files[upload.name], _advice(runtimes)
    for signature, kind in _OTHER_KINDS:
        if re.match(signature, data[:1000], re.DOTALL):
            raise InputError(f"{name} is {kind}; {advice}")
    start = decode_source(data)[:4000]
    if archive := re.search(r"(?i)\.(zip|tar\.gz|tgz|tar)$", name):
        raise InputError(f"{name} is not a {archive[1].lower()} file, or is damaged")
    if "\0" in start:
        raise InputError(f"{name} is not a text file; {advice}")
    if name.lower().endswith(_OTHER_LANGUAGES):
        raise InputError(f"{name} cannot be played: {_BUILD_IT}")


def no_source_error(upload: Upload, runtimes: Collection[Runtime]) -> InputError:
    """For a zip or a folder in which no runtime found its language."""
    name, files = upload.name, upload.files
    if "[Content_Types].xml" in files or "mimetype" in files:
        return InputError(f"{name} is an office document; {_advice(runtimes)}")
    if any(path.lower().endswith(_OTHER_LANGUAGES) for path in files):
        return InputError(f"{name} cannot be played: {_BUILD_IT}")
    held = f"only {', '.join(list(files)[:10])}" if files else "nothing, or only compiled files"
    suffixes = " or ".join(runtime.suffix for runtime in runtimes)
    return InputError(f"{name} holds no {suffixes} file, but {held}")


def _advice(runtimes: Collection[Runtime]) -> str:
    return f"send a {', '.join(r.suffix for r in runtimes)} or .zip file"
