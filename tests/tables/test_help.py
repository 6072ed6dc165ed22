"""The rules that a table shows for a game of the operator's."""

import pytest

from tests.api.site import on_sqlite, sign_in
from tests.games.plugins import KUHN, offer

HELP = "Pay 2*3*4 for a <b>king</b>."


@on_sqlite
@pytest.mark.parametrize(
    ("file", "shown"),
    [
        ("help.txt", "<p>Pay 2*3*4 for a &lt;b&gt;king&lt;/b&gt;.</p>"),
        ("help.md", "<p>Pay 2<em>3</em>4 for a &lt;b&gt;king&lt;/b&gt;.</p>"),
    ],
)
def test_help_is_plain_text_or_markdown(file, shown, tables, client, monkeypatch, tmp_path):
    offer(monkeypatch, tmp_path, KUHN)
    (tmp_path / "mine/web").mkdir()
    (tmp_path / "mine/web" / file).write_text(HELP)
    tables.open("mine", "me", "open")
    sign_in(client, "ada")
    assert shown in client.get(f"/tables/{tables.id}").text
