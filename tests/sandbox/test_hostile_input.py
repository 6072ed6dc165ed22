"""Whatever a child sends, the host gets a well-formed value or a fault of the program's."""

import json
import marshal
import random
import signal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sandbox.errors import Frame, ProgramError, SandboxError
from sandbox.host.exit_cause import exit_cause, frames_in
from sandbox.host.library import Library
from sandbox.host.replies import ReplyParser, parse_reply
from sandbox.protocol import ANSWER, FAULT_KINDS, IMPORT, MAX_REPLY_BYTES, MESSAGE

quick = settings(max_examples=150, derandomize=True, database=None, deadline=None)
GOOD_LINES = [b"=7", b'=[1,["R5",null],2.5]', b'#[4,"a\\u2663"]', b'?"json"', b'!["crash","a","b"]']
SPLINTERS = [b"[", b"]", b"{", b'"', b"\\", b",", b"\0", b"\xff", b"NaN", b"\\ud800", b"9" * 5000]
SPLINTERS += [b"true", b"-", b"e9", b"0", b"[" * 3000, b"\\u0000", b"=", b"#", b"!", b"?", b""]


def parses(line):
    try:
        tag, value = parse_reply(line)
    except ProgramError as error:
        fault = error
    else:
        if tag == MESSAGE:
            assert [type(part) for part in value] == [int, str]
            assert 1 <= value[0] <= 9
        else:
            assert tag == ANSWER or (tag, type(value)) == (IMPORT, str)
        return True
    assert fault.kind in FAULT_KINDS
    assert b"\0" not in (fault.message + fault.traceback).encode()
    return False


def test_mutated_replies():
    chance, outcomes = random.Random(1), []
    for _ in range(10_000):
        line = bytearray(chance.choice(GOOD_LINES))
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(line) + 1)
            line[at : at + chance.randrange(3)] = chance.choice(SPLINTERS)
        outcomes.append(parses(bytes(line)))
    assert 100 < sum(outcomes) < 9900


@quick
@given(
    st.sampled_from([b"=", b"#", b"!", b"?"]),
    st.recursive(
        st.none()
        | st.booleans()
        | st.integers(-1, 10)
        | st.floats()
        | st.sampled_from(FAULT_KINDS),
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("a"), inner),
        max_leaves=5,
    ),
)
def test_any_json_under_any_tag(tag, value):
    text = json.dumps(value)
    accepted = parses(tag + text.encode())
    if tag == ANSWER:
        assert accepted == ("NaN" not in text and "Infinity" not in text)


@quick
@given(st.lists(st.lists(st.sampled_from([b"\n", b"a", b"\r"])).map(b"".join)))
def test_lines_do_not_depend_on_how_they_arrive(chunks):
    parser = ReplyParser()
    lines = [line for chunk in chunks for line in parser.feed(chunk)]
    assert [*lines, parser.unfinished] == b"".join(chunks).split(b"\n")


@pytest.mark.parametrize("line", [b"=7 ", b"=7,8", b"=[1]]", b'="a"b', b"=", b""])
def test_a_reply_is_one_value_and_no_more(line):
    assert not parses(line)


@pytest.mark.parametrize("last", [b"x", b"x\n"])
def test_a_reply_is_capped(last):
    parser = ReplyParser()
    assert parser.feed(b"=" * MAX_REPLY_BYTES) == []
    with pytest.raises(ProgramError, match="more than 1,048,576 bytes"):
        parser.feed(last)


@pytest.mark.parametrize(("depth", "accepted"), [(100, True), (101, False), (100_000, False)])
def test_nesting_is_capped(depth, accepted):
    assert parses(b"=" + b"[" * depth + b"]" * depth) == accepted


def test_a_wide_reply_is_not_taken_for_a_deep_one():
    assert parses(b"=" + json.dumps([[n] for n in range(500)]).encode())


WORDS = [b'  File "', b"/bot/\\xe9\\q\\U00110000\xff", b'", line 3 in f', b"\n", b"MemoryError"]
WORDS += [b"forbidden system call ", b"999999999", b"0"]


@quick
@given(st.lists(st.sampled_from(WORDS)).map(b"".join), st.integers(0, 255))
def test_stderr_cannot_shift_the_blame(words, code):
    for status in (code << 8, signal.SIGSEGV, signal.SIGSYS, signal.SIGTRAP):
        assert isinstance(exit_cause(status, words), ProgramError)
    for status in (signal.SIGKILL, signal.SIGTERM, signal.SIGINT):
        assert isinstance(exit_cause(status, words), SandboxError)


def test_a_stack_is_read_back_with_its_accents():
    words = b'  File "/bot/r\\xe9gle\\u2663.py", line 9 in inner\n  File "/bot/a.py", line 2 in f\n'
    assert frames_in(words) == (Frame("/bot/a.py", 2, "f"), Frame("/bot/régle♣.py", 9, "inner"))


@pytest.mark.parametrize(
    "name",
    [
        *(
            "",
            ".",
            "json.",
            "json/../../x",
            "json...decoder",
            "/etc/passwd",
            "json.\0",
            "json.\ud800",
        ),
        *("ladder.settings", "tests.playing", "pytest", "wsgiref.__pycache__", "numpy.tests"),
        f"json.{'é' * 190}",
    ],
)
def test_the_library_serves_only_its_own_modules(name):
    library = Library(["referee", "numpy"])
    assert library.find(name) is None
    is_package, code = library.find("json.decoder")
    assert not is_package
    assert "JSONDecoder" in marshal.loads(code).co_names
