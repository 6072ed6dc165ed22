"""Copied code is found through the usual disguises, and the starter counts for nothing."""

import ast
import builtins

from ladder.bots.listings import store_listing
from referee.bots.program import house_program
from referee.games import get_game
from tests.api.site import on_sqlite, sign_in
from tests.contests.test_contests import check
from tests.courses import CONTEST, claim, items, post, send_file, start_course
from tests.stored import act, work
from worker.queue.comparisons import ranked_pairs
from worker.queue.listings import list_upload
from worker.runtimes.registry import starter

RUMMY = get_game("rummy")
STARTER = starter(RUMMY, "bot.py").decode()


def house(game, name):
    return house_program(get_game(game), name).files[f"{name}.py"].decode()


def disguised(source):
    """Renames everything, reverses the order of the definitions, and drops the comments."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        for field in ("id", "arg", "name", "attr"):
            if isinstance(name := getattr(node, field, None), str) and not hasattr(builtins, name):
                setattr(node, field, f"my_{name[::-1]}")
    tree.body.reverse()
    return "# All my own work.\n" + ast.unparse(tree)


def test_a_disguised_copy_comes_first_and_the_starter_is_discounted():
    original = house("tiles", "expert")
    sources = {
        "author": STARTER + original,
        "copier": disguised(original),
        "honest": STARTER + house("dice", "expert"),
        "idle": STARTER,
        "also idle": STARTER,
    }
    sides, texts = [(name, 1) for name in sources], list(sources.values())
    pairs = ranked_pairs(RUMMY, sides, lambda place: {"bot.py": texts[place]})
    first, *others = [([side["name"] for side in p["sides"]], p["score"]) for p in pairs]
    assert (first[0], first[1] > 0.8) == (["author", "copier"], True)
    assert all(score < 0.3 and "idle" not in names for names, score in others)
    sides = [("copier", 1), ("house:expert", None)]
    assert ranked_pairs(RUMMY, sides, lambda place: {"a.py": texts[1 - place]})[0]["score"] > 0.8
    assert pairs[0]["sides"][0]["lines"]["bot.py"][0][0] >= STARTER.count("\n")


@on_sqlite
def test_staff_see_a_pair_side_by_side_once_a_worker_has_compared_them(client, database, settings):
    boss, source = start_course(client, database), house("rummy", "expert") + "# <b>\n"
    post(client, boss, "join")
    bot = check(database, send_file(client, boss, "entries", source).json["id"])
    act(database, store_listing, bot, *list_upload("bot.py", source.encode(), settings.limits))
    assert client.get(f"{CONTEST}/similar", headers=boss).json == {"items": [], "pending": True}
    work(database, settings)
    assert items(client, boss, "similar")[0] == {"names": ["boss", "house:expert"], "score": 1}
    sign_in(client, "boss")
    assert "boss and house:expert" in client.get("/contests/1/similar").text
    page = client.get("/contests/1/similar/pair?a=boss&b=house:expert").text
    assert ("<mark>def " in page, "# &lt;b&gt;" in page) == (True, True)


@on_sqlite
def test_the_pages_name_the_student_behind_an_account(client, database, settings):
    boss, source = start_course(client, database), house("rummy", "expert")
    send_file(client, boss, "roster", "Name,Student ID\nAda Byron,007")
    student = claim(client, post(client, boss, "links")["items"][0]["link"], "shark")
    bot = check(database, send_file(client, student, "entries", source).json["id"])
    act(database, store_listing, bot, *list_upload("bot.py", source.encode(), settings.limits))
    client.get(f"{CONTEST}/similar", headers=boss)
    work(database, settings)
    sign_in(client, "boss")
    for path in ("similar", "similar/pair?a=shark&b=house:expert"):
        assert "Ada Byron (007)" in client.get(f"/contests/1/{path}").text
