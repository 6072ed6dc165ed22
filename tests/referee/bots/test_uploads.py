"""Bad input is refused by its cause, and what tools leave in a folder is left out."""

import gzip
import marshal
import random
import stat
import struct
import tarfile
import tracemalloc
import zipfile
from importlib.util import MAGIC_NUMBER

import pytest

from referee.bots.limits import MIB, Limits
from referee.bots.uploads import as_one_file, as_sent, safe_filename
from referee.errors import InputError
from tests.archives import tarred, zipped
from tests.commands import PLAIN_BOT
from worker.runtimes.registry import read_program, unpack

BOT = PLAIN_BOT.encode()
NOTEBOOK = '{\n "cells": [],\n "nbformat": 4\n}'


def patched(data, offset, form, value):
    """A zip with one field of its first directory entry changed."""
    data = bytearray(data)
    struct.pack_into(form, data, data.index(b"PK\1\2") + offset, value)
    return bytes(data)


def link():
    entry = zipfile.ZipInfo("secret.txt")
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return entry


GOOD_ZIP = zipped({"bot.py": BOT, "data/table.txt": b"1 2 3" * 20})
BOMB = zipped({"bot.py": bytes(40 * MIB)})
REFUSALS = [
    ("bot.py", b"", "is empty"),
    ("bot.py", " \r\n".encode("utf-16"), "is empty"),
    ("bot.py", b"#" * (2 * MIB + 1), "larger than the limit of 2 MiB"),
    ("bot.ipynb", NOTEBOOK.encode(), "notebook with no code cells"),
    ("bot.py", NOTEBOOK.encode("utf-16"), "notebook with no code cells"),
    ("bot.py", MAGIC_NUMBER + bytes(12) + marshal.dumps(1), "compiled Python"),
    ("bot.pyc", b"\x03\xf3\r\n\x11\x22\x33\x44c", "compiled Python"),
    ("bot", b"\x7fELF\2\1\1" + bytes(9), "a compiled program"),
    ("bot.exe", b"MZ\x90\0\3\0\0\0", "a compiled program"),
    ("bot.py", b"%PDF-1.7\n", "a PDF document"),
    ("bot.py", b"{\\rtf1\\ansi def phase0", "a rich-text document"),
    ("bot.doc", b"\xd0\xcf\x11\xe0\xa1\xb1", "an Office document"),
    ("bot.docx", zipped({"[Content_Types].xml": b"<Types/>"}), "an office document"),
    ("bot.py", b"\n<!DOCTYPE html>\n<html>", "a web page"),
    ("bot.py", b"\x89PNG\r\n", "an image"),
    ("bot.py", random.Random(1).randbytes(3000), "not a text file"),
    ("bot.py", BOT.replace(b"hand", b"\0", 1) + b" ", "not a text file"),
    ("bot.py", BOT.replace(b"hand", b"\0", 1), "not a text file"),
    ("bot.cpp", b"int main() {}", "does not compile this language"),
    ("bot.tar.gz", gzip.compress(BOT), "gzipped but is not a tar file"),
    ("bot.7z", b"7z\xbc\xaf\x27\x1c", "an archive, but not a zip"),
    ("bot.ipynb", NOTEBOOK[:20].encode(), "damaged, or not a notebook"),
    ("bot.tar.gz", tarred({"bot.py": BOT})[:-20], "a damaged tar"),
    ("bot.tar.gz", tarred({"../bot.py": BOT}), "climbs out"),
    ("bot.tar.gz", tarred({"bot.py": BOT}, tarfile.SYMTYPE), "is a link"),
    ("bot.tar.gz", tarred({"bot.py": BOT}, tarfile.LNKTYPE), "is a link"),
    ("bot.tar.gz", BOT, "not a tar.gz file"),
    ("bot.zip", BOT, "not a zip file"),
    ("bot.zip", GOOD_ZIP[:-30], "a damaged zip"),
    ("bot.zip", patched(GOOD_ZIP, 16, "<I", 0), "a damaged zip"),
    ("bot.zip", patched(GOOD_ZIP, 8, "<H", 1), "encrypted"),
    ("bot.zip", zipped({"bot.py": BOT}, zipfile.ZIP_BZIP2), "unusual compression"),
    ("bot.zip", zipped({}), "holds no .py or .c or .wasm file"),
    ("bot.zip", zipped({"inner.zip": GOOD_ZIP}), "only inner.zip"),
    ("bot.zip", zipped({"bot.pyc": b"x"}), "only compiled files"),
    ("bot.zip", BOMB, "unpacks to more than the limit of 8 MiB"),
    ("bot.zip", patched(BOMB, 24, "<I", 100), "a damaged zip"),
    ("bot.zip", zipped({f"{n}.py": b"" for n in range(201)}), "the limit of 200 files"),
    ("bot.zip", zipped({"bot.py": BOT, link(): b"canary"}), "is a link"),
    ("bot.zip", zipped({"../bot.py": BOT}), "climbs out"),
    ("bot.zip", zipped({"a\\..\\..\\bot.py": BOT}), "climbs out"),
    ("bot.zip", zipped({"/tmp/bot.py": BOT}), "climbs out"),
    ("bot.zip", zipped({"C:\\bot.py": BOT}), "climbs out"),
    ("bot.zip", zipped({"bot.py": BOT, "./bot.py": BOT}), "appears twice"),
    ("bot.zip", zipped({"a": b"", "a/bot.py": BOT}), "both as a file and as a folder"),
    ("bot.zip", zipped({"a/" * 300 + "bot.py": BOT}), "too long a name"),
    ("bot.zip", zipped({"\x1b[2Jbot.py": BOT}), "control characters"),
]


@pytest.mark.parametrize(("name", "data", "cause"), REFUSALS, ids=[r[2] for r in REFUSALS])
def test_refusal_names_the_cause_in_little_memory(name, data, cause):
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=cause) as refusal:
            unpack(name, data, Limits())
        assert tracemalloc.get_traced_memory()[1] < 2 * MIB
    finally:
        tracemalloc.stop()
    assert str(refusal.value).startswith(name)


def test_the_limits_themselves_are_allowed():
    files = {f"{n}.py": b"" for n in range(199)} | {"table": bytes(8 * MIB)}
    assert unpack("bot.zip", zipped(files), Limits()).files == files
    assert unpack("bot.py", b"#" * 2 * MIB, Limits()).files == {"bot.py": b"#" * 2 * MIB}


def test_a_damaged_zip_is_refused_or_read_whole():
    chance, read = random.Random(2), 0
    for _ in range(4000):
        data = bytearray(GOOD_ZIP)
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(4, len(data))
            data[at : at + 1] = chance.choice([b"\xff", b"\0", chance.randbytes(1)])
        try:
            files = unpack("bot.zip", bytes(data), Limits()).files
        except InputError:
            continue
        read += 1
        assert set(files.values()) <= {BOT, b"1 2 3" * 20}
    assert 100 < read < 3900


IGNORED = [".DS_Store", "._bot.py", "Thumbs.db", "desktop.ini", "__pycache__/bot.cpython-311.pyc"]
IGNORED += [
    "Icon\r",
    ".git/config",
    "__MACOSX/._bot.py",
    "env/Lib/site-packages/pip.py",
    "env/bin/tool.py",
]


def test_what_tools_leave_is_left_out_of_zips_and_folders_alike(tmp_path):
    kept = {"mine/bot.py": BOT, "mine/lib/tool.py": b"", "mine/env/pyvenv.cfg": b""}
    files = kept | {f"mine/{path}": b"\0\5" for path in IGNORED}
    for path, data in files.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_bytes(data)
    (tmp_path / "mine/env/lib64").symlink_to("Lib")
    assert unpack("mine.zip", zipped(files), Limits()).files == kept
    assert read_program(tmp_path / "mine", Limits()).files == kept
    assert unpack("mine.tgz", tarred(files), Limits()).files == kept
    assert unpack(*as_sent(tmp_path / "mine", Limits()), Limits()).files == kept


def test_a_tar_bomb_is_not_unpacked():
    bomb = tarred({".git/pack": bytes(5 * MIB), "bot.py": BOT})
    with pytest.raises(InputError, match="unpacks to more than 4 MiB"):
        unpack("bot.tgz", bomb, Limits(unpacked_bytes=MIB))


@pytest.mark.parametrize("folder", ["mine", ".hidden", "venv", "C:"])
def test_a_folder_of_any_name_arrives_whole(tmp_path, folder):
    (tmp_path / folder).mkdir()
    (tmp_path / folder / "bot.py").write_bytes(BOT)
    assert list(unpack(*as_sent(tmp_path / folder, Limits()), Limits()).files.values()) == [BOT]


def test_several_files_make_one_bot():
    files = {"bot.py": BOT, "w.txt": b"0", "data/w.npz": GOOD_ZIP}
    name, data = as_one_file([*files.items(), (".DS_Store", b"x")], Limits())
    assert (name, unpack(name, data, Limits()).files) == ("bot.zip", files)
    for other, cause in (("bot.py", "appears twice"), (".weights", "would be left out")):
        with pytest.raises(InputError, match=cause):
            as_one_file([("bot.py", BOT), (other, b"1")], Limits())


def test_a_folder_is_held_to_the_same_rules(tmp_path):
    (tmp_path / "bot.py").write_bytes(BOT)
    (tmp_path / "table").write_bytes(bytes(1000))
    with pytest.raises(InputError, match="more than the limit of 1 files"):
        read_program(tmp_path, Limits(unpacked_files=1))
    with pytest.raises(InputError, match="more than the limit of 1,000 bytes"):
        read_program(tmp_path, Limits(unpacked_bytes=1000))
    (tmp_path / "loop").symlink_to(tmp_path)
    with pytest.raises(InputError, match="loop', which is a link"):
        read_program(tmp_path, Limits())
    with pytest.raises(InputError, match=r"cannot read .*absent\.py: No such file"):
        read_program(tmp_path / "absent.py", Limits())


def test_names_from_macos_keep_their_accents():
    data = zipped({"re__gle.py": BOT}).replace(b"re__gle", "re\u0300gle".encode())
    assert list(unpack("bot.zip", data, Limits()).files) == ["règle.py"]


@pytest.mark.parametrize(
    ("sent", "kept"),
    [("C:\\me\\my bot.py", "my bot.py"), ("../../a.py", "a.py"), ("..", "bot.py"), ("a\0\n", "a")],
)
def test_a_file_name_is_made_safe(sent, kept):
    assert safe_filename(sent) == kept
