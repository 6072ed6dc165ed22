"""C as people write it: in several files, and with what a plain `cc` gives."""

import math

import pytest

from referee.bots.limits import Limits
from referee.errors import FoulError
from tests.archives import zipped
from tests.c_players import needs_cc
from tests.commands import PLAIN_BOT
from tests.playing import play, sandboxed
from worker.runtimes.registry import unpack

pytestmark = needs_cc


def player(value="7", before="", hand="card_t *hand"):
    return f"""#include "rumplay.h"
{before}
static int phase0(sernum_t you, round_t turn, {hand}, const card_t exposed) {{
    debugmsg(1, "%.17g", (double)({value}));
    return 1;
}}
static card_t phase1(sernum_t you, round_t turn, {hand}) {{ return hand[0]; }}
"""


def seated(fork_servers, files):
    upload = zipped({f"my bot/{path}": text.encode() for path, text in files.items()})
    return sandboxed(fork_servers, unpack("mine.zip", upload, Limits()))


HELPER = '#include "rumplay.h"\nint seven(void) { return FACE(6); }'
SORT = """#include <stdlib.h>
static int nearest(int to) {
    int numbers[] = {1, 20, 7};
    int nearer(const void *a, const void *b) { return abs(*(int *)a - to) - abs(*(int *)b - to); }
    qsort(numbers, 3, sizeof *numbers, nearer);
    return numbers[0];
}"""
PROJECTS = {
    "src and include": {
        "src/mine.c": player("seven()", '#include "util.h"'),
        "src/util.c": f"/* for phase0() */\n{HELPER}",
        "include/util.h": "int seven(void);",
        "rumplay.h": "#error Tourk's own",
        "test.c": '#include "src/mine.c"\nint main() { printf("%d", phase0(0, 1, 0, 0)); }',
    },
    "an included file": {"a.c": player("seven()", '#include "b.c"'), "b.c": HELPER},
    "bot.c wins": {"bot.c": player(), "old.c": player("0")},
    "const hands": {"a.c": player(hand="const card_t hand[]")},
    "bool": {"a.c": player("6 + yes", "static bool yes = true;")},
    "its own bool": {"a.c": player("true", "typedef enum { false, true = 7 } bool;")},
    "its own constant": {"a.c": player("M_E + !M_PI", "#include <math.h>\nconst int M_E = 7;")},
    "a nested function": {"a.c": player("nearest(turn + 6)", SORT)},
}


def first_value(bot):
    bot.check_loads()
    assert play("rummy", [bot, PLAIN_BOT]).results.fouls == []
    return float(bot.log.messages[0].text)


@pytest.mark.slow
@pytest.mark.parametrize("name", PROJECTS)
def test_a_project_plays(fork_servers, name):
    assert first_value(seated(fork_servers, PROJECTS[name])) == 7


def test_the_constants_of_math_h_come_after_our_header_too(fork_servers):
    bot = seated(fork_servers, {"a.c": player("M_PI_2 + M_LN10", "#include <math.h>")})
    assert first_value(bot) == math.pi / 2 + math.log(10)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.c": player(), "b.c": player()}, "a.c and b.c each define phase0 and phase1"),
        ({"a.c": "", "b.c": ""}, "no file defines phase0 and phase1"),
        ({"a.c": player(), "é.c": '\nvoid f() { puts(""); }'}, "^é.c, line 2: uses puts"),
        ({"a.c": player(before='#include "b.h"'), "b.h": "\n\nint = 1;"}, "\nb.h:3:"),
        ({"a.c": player(), **{f"{n}.c": "" for n in range(16)}}, "at most 16 .c files"),
    ],
)
def test_a_refusal_names_the_file(fork_servers, files, cause):
    with pytest.raises(FoulError, match=cause):
        seated(fork_servers, files).check_loads()


def test_an_assertion_names_its_own_file(fork_servers):
    files = {"a.c": player("f()"), "b.c": "#include <assert.h>\nint f() { assert(0); }"}
    foul = play("rummy", [seated(fork_servers, files), PLAIN_BOT]).results.fouls[0]
    assert foul.message.startswith("b.c, line 2: assertion failed")
