"""The replay viewer as one file that works offline.

`cardhall replay` imports this module, so it must not import Flask.
"""

import base64
import hashlib
import html
import json
import posixpath
import re
import zlib
from collections import Counter
from collections.abc import Sequence
from importlib.resources import files
from string import Template

from referee.folders import web_folder
from referee.game import Game
from referee.records.deals import deal_results, lost_deals
from referee.records.frames import game_frames, outline
from referee.records.record import Record
from referee.scoring import points
from referee.wording import count

MOST_MOVES = 100_000
_STYLES = ("/static/site.css", "/static/viewer/viewer.css", "/static/viewer/table.css", "style.css")
_IMPORT = re.compile(r"""^import (\{[^}]*\}) from ["']([^"']+)["'];?$""", re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:const|function) (\w+))", re.MULTILINE)


def deals_that_fit(record: Record) -> list[int]:
    """The deals to export: first those with a foul, then the earliest, up to the limit."""
    moves: Counter[int] = Counter()
    for game in record.results.games:
        moves[game.deal] += len(game.moves)
    fouled = [foul.deal for foul in record.results.fouls]
    chosen, total = [], 0
    for deal in dict.fromkeys([*fouled, *range(record.match.deals)]):
        chosen.append(deal)
        total += max(moves[deal], 10)  # Even a deal that was never played takes room.
        if total >= MOST_MOVES:
            break
    return sorted(chosen)


def viewer_file(record: Record, deals: Sequence[int]) -> bytes:
    match = record.match
    played = {(game.deal, game.rotation): game for game in record.results.games}
    about, included = outline(record), set(deals)
    about["fouls"] = [place for place in about["fouls"] if place[0] in deals]
    results = [result for result in deal_results(record) if result.deal in included]
    about["lost"] = [lost_deals(results, bot) for bot in range(match.bot_count)]
    packed = {
        deal: _packed(
            [game_frames(record, deal, r, played.get((deal, r))) for r in match.rotations()]
        )
        for deal in deals
    }
    style = "\n".join(_served(match.game, path) for path in _STYLES)
    script = _script(match.game)
    totals = zip(record.bots, points(match, record.results), strict=True)
    part = f", of which this file holds {len(deals):,}" if len(deals) < match.deals else ""
    texts = {
        "title": match.game.title,
        "terms": f"{count(match.deals, 'deal')}{part}.",
        "points": ", ".join(f"{name} {total:g}" for name, total in totals),
        "seed": match.seed,
        "digest": record.digest(),
    }
    page = Template(_read("matches/templates/export.html")).substitute(
        {name: html.escape(text) for name, text in texts.items()},
        style=style,
        script=script,
        style_hash=_hash(style),
        script_hash=_hash(script),
        data=json.dumps({"match": about, "deals": packed}).replace("<", "\\u003c"),
    )
    return page.encode(errors="backslashreplace")


def _packed(games: object) -> str:
    deflated = zlib.compress(json.dumps(games, separators=(",", ":")).encode())
    return base64.b64encode(deflated).decode()


def _script(game: Game) -> str:
    """The site's own modules as one script: each becomes a function that returns its exports."""
    linked: dict[str, str] = {}

    def link(path: str) -> str:
        def imported(found: re.Match[str]) -> str:
            target = posixpath.normpath(posixpath.join(posixpath.dirname(path), found[2]))
            return f"const {found[1]} = {link(target)};"

        module = f'modules["{path}"]'
        if path not in linked:
            source = _IMPORT.sub(imported, _served(game, path))
            exports = ", ".join(name for _, name in _EXPORT.findall(source))
            body = _EXPORT.sub(r"\1", source)
            linked[path] = f"{module} = (() => {{\n{body}return {{ {exports} }};\n}})();"
        return module

    start = f"{link('/static/viewer/offline.js')}.startOffline({link('drawing.js')});"
    return "\n".join(["const modules = {};", *linked.values(), start])


def _read(path: str) -> str:
    return files("api").joinpath(path).read_text(encoding="utf-8")


def _served(game: Game, path: str) -> str:
    """One of the site's static files, or one of the game's web folder."""
    if path.startswith("/static/"):
        return _read(path[1:])
    return (web_folder(game, path) / path).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
