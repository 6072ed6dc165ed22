"""A contest from start to finish by its commands, and audits of its bundle, whole and altered."""

import json
import subprocess
import sys
import zipfile
from contextlib import closing
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from cardhall.cli import commands
from ladder.contests.audit import Bundle, open_zip
from ladder.contests.bundle import record_name
from ladder.settings import Settings
from ladder.storage.database import Database
from referee.bots.program import house_program
from referee.errors import InputError
from referee.games import get_game
from referee.records.record import parse
from tests.browsing import PHONE, assert_accessible, follow, press
from tests.commands import cardhall, cardhall_json, environment, write_bot
from tests.servers import wait_for
from tests.stored import pass_deadline
from worker.runtimes.registry import starter

pytestmark = pytest.mark.slow

DICE = get_game("dice")
STARTER = starter(DICE, "bot.py").decode()
# These pass or fail by the contest's terms alone: three ranks, and 8 MiB of memory.
NEEDS_FEW_RANKS = (
    STARTER + "\ndef newgame(you, hand):\n    assert max(card % 100 for card in hand) <= 3\n"
)
HOARDER = STARTER + "\nhoard = bytearray(60 * 2**20)\n"
LATE_HOARDER = (
    STARTER + "\ngames = []\ndef newgame(you, hand):\n"
    "    games.append(bytearray(60 * 2**20 if len(games) == 9 else 0))\n"
)


def run(*arguments, **settings):
    """The command in this process, which spares the start of another. Refusals are raised."""
    words = list(map(str, arguments))
    return CliRunner().invoke(commands.cardhall, words, env=settings, catch_exceptions=False).stdout


@pytest.fixture(scope="module")
def final(service, tmp_path_factory):
    folder, (boss, ada, bob) = tmp_path_factory.mktemp("final"), (service.user() for _ in range(3))

    def contest(who, *arguments):
        return run("contest", *arguments, CARDHALL_URL=service.url, CARDHALL_TOKEN=who.token)

    run("admin", "grant", boss.name, "organiser", "--data", service.data)
    terms = ["--deadline", "2099-01-01T12:00 Europe/Paris", "--deals", 12, "--invite-only"]
    terms += ["--option", "ranks=3", "--limit", f"memory_bytes={8 * 2**20}"]
    created = json.loads(contest(boss, "create", "dice", "Cup", *terms, "--json"))
    number, path = created["id"], f"/contests/{created['id']}"
    assert "can download" in contest(ada, "join", number, "--code", created["invite_code"])
    contest(ada, "submit", number, write_bot(folder, NEEDS_FEW_RANKS, "=mön.py"))
    with pytest.raises(InputError, match="memory limit of 8 MiB"):
        contest(ada, "submit", number, write_bot(folder, HOARDER))
    for who, source in (
        (boss, LATE_HOARDER),
        (bob, house_program(DICE, "random").files["random.py"]),
    ):
        who.post(f"{path}/join", {"code": created["invite_code"]}, 200)
        who.call("POST", f"{path}/entries", 202, files={"file": ("bot.py", source)})
    wait_for(lambda: ada.name in ada.call("GET", f"{path}/leaderboard").text)
    assert ada.name in contest(ada, "practice", number)
    with closing(Database(Settings(data=service.data))) as database:
        pass_deadline(database, number)
    assert boss.until(path, "finished", "short", "stalled")["status"] == "finished"

    assert "matches played: 3 of 3" in contest(ada, "show", number)
    results = json.loads(
        contest(ada, "results", number, "--csv", folder / "results.csv", "--json")
    )["items"]
    assert {row["entrant"]: row["fouls"] for row in results} == {
        boss.name: 2,
        ada.name: 0,
        bob.name: 0,
    }
    assert "'=mön.py" in (folder / "results.csv").read_text("utf-8-sig")
    contest(ada, "bundle", number, folder / "bundle.zip")
    contest(boss, "sources", number, folder / "sources.zip")
    with zipfile.ZipFile(folder / "bundle.zip") as archive:
        files = {name: json.loads(archive.read(name)) for name in archive.namelist()}
    return SimpleNamespace(
        bundle=folder / "bundle.zip",
        sources=folder / "sources.zip",
        commitment=created["commitment"],
        files=json.dumps(files),
    )


def altered(final, folder, change):
    files = json.loads(final.files)
    change(files["final.json"], files[record_name(1)], files)
    with zipfile.ZipFile(folder / "altered.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(name, json.dumps(content))
    return folder / "altered.zip"


def test_an_audit_says_what_it_proved_and_needs_no_sandbox_or_database(final):
    program = (
        "import sys, cardhall.cli.main\n"
        "for name in 'fcntl resource pyseccomp sandbox.host worker sqlalchemy flask'.split():\n"
        "    sys.modules[name] = None\n"
        "cardhall.cli.main.main()"
    )
    command = [sys.executable, "-c", program, "audit", final.bundle]
    audit = subprocess.run(command, env=environment(), capture_output=True, text=True)
    assert audit.returncode == 0, audit.stderr
    assert "Not proved:\n  - that the bots chose those moves" in audit.stdout
    assert "only against the bundle's own copy" in audit.stderr


def test_with_the_sources_the_matches_are_played_again(final, tmp_path):
    terms = ("--commitment", final.commitment.upper(), "--sources")
    report = cardhall_json("audit", final.bundle, *terms, final.sources)
    assert (report["did_not_repeat"], report["warnings"], report["games"]) == ([], [], 72)

    def lift_limit(about, record, files):
        about["limits"]["memory_bytes"] = 2**27

    with zipfile.ZipFile(final.sources) as archive:
        archive.extractall(folder := tmp_path / "sources")
    report = cardhall_json("audit", altered(final, tmp_path, lift_limit), *terms, folder)
    assert ["of deal 9" in difference for difference in report["did_not_repeat"]] == [True, True]
    next(folder.rglob("=*.py")).write_text("# another")
    assert "has the hash of" in cardhall("audit", final.bundle, *terms, folder, expect=2).stderr


def with_fresh_hashes(record):
    record.update(json.loads(parse(json.dumps(record).encode())[0].dump()))


@pytest.mark.parametrize(
    ("change", "place"),
    [
        (
            lambda about, record, files: record["games"][2]["moves"].insert(0, "cheat"),
            r"match 1 \(user.*move 1 of deal 2, rotation 0 is illegal",
        ),
        (
            lambda about, record, files: (
                record["games"][3].update(payoffs=[99]),
                with_fresh_hashes(record),
            ),
            r"match 1 .*deal 3, rotation 0 give payoffs",
        ),
        (lambda about, record, files: files.pop(record_name(2)), "match 2 .* is missing"),
        (
            lambda about, record, files: (files.pop(record_name(2)), about["schedule"].pop()),
            "schedule is wrong at match 2",
        ),
        (lambda about, record, files: files.update({record_name(0): record}), "match 0 .* is of"),
        (lambda about, record, files: files.update({record_name(3): record}), "000003.json is in"),
        (lambda about, record, files: record.update(seed="other"), "match 1 .* in its seed"),
        (lambda about, record, files: about.update(seed="other"), "not match the published"),
        (lambda about, record, files: about.update(commitment="0"), "not match the bundle's own"),
        (lambda about, record, files: about["standings"][1].update(elo=9.0), "user.* the elo 9.0"),
        (lambda about, record, files: about["standings"][2].update(rank=7), "user.* the rank 7"),
        (lambda about, record, files: about["standings"].pop(), "leave out user"),
        (lambda about, record, files: about["standings"].reverse(), "put user.* above"),
        (lambda about, record, files: about["entries"][0].update(sha256="0"), "the sha256"),
        (lambda about, record, files: about["entries"].reverse(), "order of their names"),
        (lambda about, record, files: about.update(deals="many"), "damaged at deals"),
        (lambda about, record, files: about.update(format=3), "format"),
        (lambda about, record, files: files.pop("final.json"), "final.json is missing"),
    ],
)
def test_an_altered_bundle_fails_at_the_place(final, tmp_path, change, place):
    with (
        open_zip(altered(final, tmp_path, change)) as archive,
        pytest.raises(InputError, match=place),
    ):
        Bundle(archive).audit(final.commitment, lambda number: None)


def test_a_final_in_rounds_is_played_audited_and_shown(service, visitor, tmp_path):
    def contest(*arguments):
        return run("contest", *arguments, CARDHALL_URL=service.url, CARDHALL_TOKEN=boss.token)

    boss, *others = (service.user() for _ in range(4))
    run("admin", "grant", boss.name, "organiser", "--data", service.data)
    terms = ["dice", "Cup", "--deadline", "2099-01-01T12:00Z", "--final-deals", 4]
    assert "if every bot used all its time" in contest("create", *terms, "--review", 30)
    number = json.loads(contest("create", *terms, "--json"))["id"]
    path, bundle, sources = f"/contests/{number}", tmp_path / "bundle.zip", tmp_path / "sources.zip"
    for who, name in zip((boss, *others), ("random", "greedy", "random", "greedy"), strict=True):
        who.post(f"{path}/join", {}, 200)
        source = house_program(DICE, name).files[f"{name}.py"]
        who.call("POST", f"{path}/entries", 202, files={"file": ("bot.py", source)})
    wait_for(lambda: "entries: 4" in (shown := contest("show", number)) and "by practice" in shown)
    assert "final deals: 300" in contest("budget", number, "--hours", 8)
    assert "round 1 of 5: 0 of 2" in contest("budget", number, "--final-deals", 5)
    with closing(Database(Settings(data=service.data))) as database:
        pass_deadline(database, number)
    assert boss.until(path, "finished", "short", "stalled")["status"] == "finished"
    contest("bundle", number, bundle)
    contest("sources", number, sources)
    report = cardhall_json("audit", bundle, "--sources", sources)
    assert (report["did_not_repeat"], report["games"]) == ([], 20)

    page = visitor(service.url + path, **PHONE)
    follow(page, "Watch it round by round")
    expect(page.get_by_role("heading", level=2)).to_have_text("After round 1 of 5")
    press(page, "Play")
    expect(page.get_by_role("heading", level=2)).not_to_have_text("After round 1 of 5")
    page.get_by_role("link", name="Round 4").click()
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("heading", level=2)).to_have_text("After the last round")
    results = json.loads(contest("results", number, "--json"))["items"]
    expect(page.locator(".name:visible")).to_have_text([row["entrant"] for row in results])
    page.wait_for_function("() => !document.getAnimations().length")
    assert_accessible(page)


def test_bad_commands_name_the_cause(service, tmp_path):
    for arguments, cause in [
        (["audit", write_bot(tmp_path, "#")], "is not a zip file"),
        (["admin", "grant", "nobody", "organiser", "--data", service.data], "no user 'nobody'"),
        (["admin", "revoke", "ada", "organiser", "--data", tmp_path], "holds no database"),
        (["contest", "--server", service.url, "join", 1], "run: cardhall login"),
    ]:
        with pytest.raises(InputError, match=cause):
            run(*arguments, CARDHALL_TOKEN="")
