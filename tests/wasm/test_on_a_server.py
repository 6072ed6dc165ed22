"""A module plays wherever a Python bot does."""

import pytest

from tests.api.site import on_sqlite, sign_in, sign_up, upload
from tests.archives import zipped
from tests.commands import cardhall, cardhall_json
from tests.stored import work
from tests.wasm.modules import module


@pytest.mark.slow
def test_a_module_is_ranked_and_repeats_its_match(service, tmp_path):
    author = service.user()
    bot = author.activate(bytes(module()), game="dice", filename="bot.wasm")
    assert author.ranked(bot)["deals"] > 0
    match = author.finished(service.public.get(f"/matches?bot={bot['id']}")["items"][-1])
    assert (
        author.finished(author.post(f"/matches/{match['id']}/rerun"))["digest"] == match["digest"]
    )


@pytest.mark.slow
def test_a_module_stands_in_a_record_and_in_a_duel(tmp_path):
    (bot := tmp_path / "bot.wasm").write_bytes(module())
    cardhall("play", "dice", bot, "--deals", 2, "--record", record := tmp_path / "match.json")
    replayed = cardhall_json("replay", record, "--bot", bot, "--as", 0, "--deal", 1, "--move", 3)
    assert (replayed["difference"], replayed["fouls"]) == (None, [])
    assert cardhall_json("duel", "dice", bot, bot, "--cap", 4)["draws"] == 4


@pytest.mark.slow
@on_sqlite
def test_its_source_is_shown_as_not_verified(client, database, settings, cheap_passwords):
    files = {"bot.wasm": module(), "mine.cpp": "int main() { return 7; }"}
    bot = upload(client, sign_up(client, "ada"), zipped(files), "mine.zip").json["id"]
    work(database, settings)
    sign_in(client, "ada")
    page = client.get(f"/bots/{bot}/code").text
    assert "not verified against the module" in page
    assert files["mine.cpp"] in page
