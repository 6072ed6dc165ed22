"""Builds a module from its source. Only an author's own command does this, and never a server."""

import posixpath
import re
import tempfile
from pathlib import Path

from referee.bots.uploads import Upload
from referee.errors import InputError
from worker.runtimes.wasm import toolchains

MODULE = "bot.wasm"
C_LIKE = (".c", ".cpp", ".cc", ".cxx")
_CARGO = "Cargo.toml"
_MAIN = re.compile(rb"\bmain\s*+\(")


def is_buildable(upload: Upload) -> bool:
    """Whether this is the source of a module, and no bot that another runtime takes as it is."""
    names = {posixpath.basename(path).lower() for path in upload.files}
    if any(name.endswith((".py", ".ipynb")) for name in names):
        says_so = names & {_CARGO.lower(), *(f"bot{suffix}" for suffix in (*C_LIKE, ".rs"))}
        if "bot.py" in names or not says_so:
            return False
    if any(name.endswith((".rs", *C_LIKE[1:])) for name in names) and not is_tourk_player(upload):
        return True
    has_main = any(p.lower().endswith(".c") and _MAIN.search(d) for p, d in upload.files.items())
    return has_main and not is_tourk_player(upload)


def is_tourk_player(upload: Upload) -> bool:
    """Such a player includes its game's header, and the server compiles it natively."""
    files = upload.files.items()
    return any(p.lower().endswith((".c", ".h")) and b"rumplay.h" in data for p, data in files)


def build(upload: Upload) -> Upload:
    """The same files, and the module beside them. Raises InputError."""
    if upload.folder is None:
        raise InputError(f"unpack {upload.name} first, into a folder with a plain name")
    top = "" if upload.is_single_file else f"{upload.name}/"
    folder = upload.folder / top
    own = {path.removeprefix(top): data for path, data in upload.files.items()}
    with tempfile.TemporaryDirectory(prefix="cardhall-") as scratch:
        output = Path(scratch, MODULE)
        if _CARGO in own:
            toolchains.build_cargo(folder, output)
        elif any(path.endswith(".rs") for path in own):
            toolchains.build_rust(folder, _main_file(own, (".rs",)), output)
        else:
            main = _main_file(own, C_LIKE)
            helpers = [p for p in own if p.lower().endswith(C_LIKE) and not _MAIN.search(own[p])]
            toolchains.build_c(folder, [main, *helpers], output)
        kept = {path: data for path, data in own.items() if not path.endswith(".wasm")}
        name = f"{Path(upload.name).stem if upload.is_single_file else upload.name}.zip"
        return Upload(name, kept | {MODULE: output.read_bytes()}, is_single_file=False)


def _main_file(files: dict[str, bytes], suffixes: tuple[str, ...]) -> str:
    found = [p for p, data in files.items() if p.lower().endswith(suffixes) and _MAIN.search(data)]
    chosen = [path for path in found if Path(path).stem in ("bot", "main")] or found
    if not chosen:
        raise InputError(f"no file has a main function; looked in {', '.join(list(files)[:20])}")
    if len(chosen) > 1:
        raise InputError(f"{' and '.join(chosen)} each have a main; name the one to play bot")
    return chosen[0]
