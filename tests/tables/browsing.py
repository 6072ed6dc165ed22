"""Helpers for playing at a table in a real browser."""

import json
import sqlite3
from contextlib import closing

from tests.servers import PASSWORD, wait_for

PHONE = {"viewport": {"width": 375, "height": 740}, "has_touch": True}


def host(service, page, game, seats, seed, **options):
    """Opens a table from the lobby, and then puts a known seed in the place of the secret one."""
    user = service.user()
    page.goto(f"{service.url}/login?next=/tables")
    page.fill("[name=name]", user.name)
    page.fill("[name=password]", PASSWORD)
    page.keyboard.press("Enter")
    page.click(f".table-games a[href$={game}]")
    for number, choice in enumerate(page.locator("[name=seat]").all()):
        choice.select_option([*seats, *[""] * 7][number])
    for name, value in options.items():
        field = page.locator(f"[name={name}]")
        field.check() if value is True else field.fill(str(value))
    page.get_by_role("button", name="Deal").click()
    page.wait_for_selector(".felt")
    table = int(page.url.rpartition("/")[2])
    wait_for(lambda: not any(seat["to_move"] for seat in user.get(f"/tables/{table}")["seats"][1:]))
    alter(service, page, seed=seed)
    if game == "dice":  # Its bots have already played the secret deal.
        alter(service, page, moves=json.dumps([[]] * (1 + len(seats))))
    page.evaluate("localStorage.clear()")
    page.reload()
    page.wait_for_selector(".felt")
    return user, f"/tables/{table}"


def alter(service, page, **columns):
    """Changes the stored table that the page shows."""
    settings = ", ".join(f"{name} = :{name}" for name in columns)
    values = columns | {"id": page.url.rpartition("/")[2]}
    with closing(sqlite3.connect(service.data / "cardhall.db", timeout=30)) as database, database:
        database.execute(f"UPDATE tables SET {settings} WHERE id = :id", values)


def join(host_page, page, name):
    page.goto(host_page.get_by_label("Invitation link").input_value())
    page.get_by_label("Your name").fill(name)
    page.get_by_role("button", name="Sit down").click()
    page.wait_for_selector(".felt")


def piece(page, card, area=".near"):
    return page.locator(f'{area} button[data-card="{card}"]').first


def choose(page, *cards):
    for card in cards:
        free = page.locator(f'.near button[data-card="{card}"][aria-pressed=false]')
        free.first.click(position={"x": 8, "y": 14})


def press(page, key):
    page.click(f'[data-key^="{key}"]')


def drag(page, source, target):
    source.hover()
    page.mouse.down()
    box = target.bounding_box()
    page.mouse.move(box["x"] + 0.8 * box["width"], box["y"] + box["height"] / 2, steps=3)
    page.mouse.up()


def drag_by_touch(page, source, target):
    for each in (source, target):
        each.tap(trial=True)  # Waits until it has stopped moving.
    start, end = (
        [{"x": box["x"] + 0.8 * box["width"], "y": box["y"] + box["height"] / 2}]
        for box in (source.bounding_box(), target.bounding_box())
    )
    finger = page.context.new_cdp_session(page)
    for kind, points in (("touchStart", start), ("touchMove", end), ("touchEnd", [])):
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def rows(page, area=".spread"):
    read = "rows => rows.map(row => [...row.children].map(tile => tile.dataset.card).join(' '))"
    return page.locator(f"{area} .fan").evaluate_all(read)


def turn(page, after=-1):
    """Waits for the page's next question, or the end, and gives the step."""
    ready = f'#table:not([data-step="{after}"]):is([data-over=true], :not([data-ask=""]))'
    return page.wait_for_selector(ready).get_attribute("data-step")


def is_clear(page, selector, dock):
    """Whether all of it is on the screen, above the dock."""
    box, below = (page.locator(each).bounding_box() for each in (selector, dock))
    return box["y"] >= -1 and box["y"] + box["height"] <= below["y"] + 1
