"""The pages, in a real browser."""

from playwright.sync_api import expect

from tests.archives import zipped
from tests.browsing import DROP, PHONE, agree, assert_accessible, enter, follow, press, type_over
from tests.commands import PLAIN_BOT

MARKUP = "<img src=x onerror=alert(1)>"


def test_sign_up_upload_mend_and_read_a_match(service, visitor):
    board = visitor(f"{service.url}/games/rummy", **PHONE)
    board.get_by_role("searchbox").fill("page b")
    expect(board.locator("#standings")).to_contain_text("No ranked bot or owner matches")

    page = visitor(f"{service.url}/games/rummy")
    follow(page, "Sign up")
    enter(page, "Zoë", "Sign up")
    broken = PLAIN_BOT.replace("hand[0]", repr(MARKUP))
    page.locator("file-drop").evaluate(DROP, ["page bot.py", broken])
    press(page, "Upload")
    expect(page.locator("pre.problem")).to_contain_text(f"line 6: returned '{MARKUP}'")
    expect(page.locator(".marked")).to_have_text(f"return '{MARKUP}'")
    expect(page.locator(".cm-line")).to_have_text(broken.split("\n"))
    expect(page.locator(".cm-line .keyword").first).to_have_text("def")
    assert_accessible(page)

    type_over(page, PLAIN_BOT.replace("return 1", f"print({MARKUP!r}); return 1"))
    expect(page.locator(".marked")).to_have_count(0)
    press(page, "Check and upload")
    expect(page.get_by_text("Version 2 of")).to_be_visible()
    page.evaluate("window.notReloaded = true")
    expect(page.locator("#rating")).to_contain_text("Elo")
    assert page.evaluate("window.notReloaded")
    assert_accessible(page)
    expect(board.locator("#leaderboard a")).to_have_text(["page bot"])
    expect(board.get_by_role("searchbox")).to_be_focused()
    assert_accessible(board)

    follow(page, "Changes")
    expect(page.locator("del")).to_have_text(["return 1", f"return '{MARKUP}'"])
    expect(page.locator("ins")).to_have_text([f"print('{MARKUP}'); return 1", "return hand[0]"])
    expect(page.locator("code-changes .note")).to_have_text("2 lines added, 2 removed")
    assert_accessible(page)
    follow(page, "Logs")
    expect(page.locator("samp").first).to_have_text(MARKUP)
    follow(page, "Results")
    page.locator("#matches").get_by_role("link", name="Match").last.click()
    expect(page.locator(".moves")).to_contain_text(MARKUP)
    expect(page.locator(".near .piece")).to_have_count(7)
    press(page, "Next move")
    expect(page.locator(".told")).to_contain_text("page bot draws")
    expect(page.locator(".near .piece")).to_have_count(8)

    address = page.url
    press(page, "Play it again")
    expect(page.locator("#repeat")).to_contain_text("exactly repeated")
    page.get_by_role("button", name="Sign out").click()
    page.goto(address)
    expect(page.locator(".moves ol")).not_to_contain_text(MARKUP)
    page.goto(f"{service.url}/users/zoë/rummy/page bot")
    expect(page.get_by_text("Version 2 of")).to_be_visible()


def test_with_no_javascript_one_signs_up_uploads_and_searches(service, visitor):
    page = visitor(f"{service.url}/games/dice/editor", java_script_enabled=False)
    follow(page, "Sign up")
    enter(page, "no script", "Sign up")
    press(page, "Check and upload")
    expect(page.locator("#rating")).to_contain_text("Elo")
    follow(page, "dice")
    page.get_by_role("searchbox").fill("no script")
    press(page, "Search")
    expect(page.locator("#leaderboard a")).to_have_text(["my bot"])


def test_zips_and_odd_files_are_shown_and_a_draft_is_kept(service, visitor):
    user = service.user()
    page = visitor(f"{service.url}/login", **PHONE)
    enter(page, user.name)

    def show(source, filename, tab="/code"):
        address = f"{service.url}/bots/{user.upload(source, filename=filename)['id']}"
        page.goto(address)
        expect(page.locator("pre.problem")).to_be_visible()
        if tab:
            page.goto(address + tab)

    files = {"p/bot.py": f"import helper\n{PLAIN_BOT}", "p/helper.py": f"# {MARKUP}\n1 / 0\n"}
    show(zipped(files), "p.zip", "")
    expect(page.locator("code-view[data-path='p/helper.py'] .marked")).to_have_text("1 / 0")
    assert_accessible(page)
    follow(page, "p/bot.py")
    expect(page.locator(".cm-line").first).to_have_text("import helper")
    show("int fine;\nint broken(;\n", "player.c", "")
    expect(page.locator(".marked")).to_have_text("int broken(;")
    show(zipped({"bot.py": "#" * 9_000_000}), "huge.zip")
    expect(page.get_by_role("main")).to_contain_text("no source that can be shown")
    show("é = (\r\n".encode("utf-16"), "wide.py")
    expect(page.locator(".cm-line")).to_have_text(["é = (", ""])
    show("x = 1\n" * 5000 + "1 / 0\n", "long.py")
    page.locator("code-editor").scroll_into_view_if_needed()
    expect(page.locator(".marked")).to_have_text("1 / 0")
    assert_accessible(page)

    page.goto(f"{service.url}/games/rummy/editor")
    type_over(page, "if x:")
    page.keyboard.type("\npass")
    page.reload()
    expect(page.locator(".cm-line")).to_have_text(["if x:", "    pass"])
    agree(page, "Discard it")
    expect(page.locator(".cm-content")).to_contain_text("def phase0")
    page.locator("code-editor").evaluate(DROP, ["dropped.py", "x = 1"])
    expect(page.locator(".cm-line")).to_have_text(["x = 1"])
    page.locator("code-editor").evaluate(DROP, ["dropped.py", "x\0y"])
    press(page, "Upload it as it is")
    expect(page.locator("pre.problem")).to_contain_text("dropped.py is not a text file")


def test_a_manual_page_loads_only_the_grammars_of_its_examples(service, visitor):
    def libraries_loaded(page):
        names = page.evaluate("performance.getEntriesByType('resource').map((each) => each.name)")
        return "".join(page.request.get(name).text() for name in names if "/vendor/" in name)

    assert libraries_loaded(visitor(f"{service.url}/manual/site")) == ""
    page = visitor(f"{service.url}/games/dice/rules")
    expect(page.locator("code .keyword").first).to_be_visible()
    loaded = libraries_loaded(page)
    assert ("nonlocal" in loaded, "typedef" in loaded, "cm-editor" in loaded) == (
        True,
        False,
        False,
    )


def test_the_public_pages_are_accessible_on_a_phone(service, visitor):
    page = visitor(service.url, **PHONE)
    expect(page.locator(".games .sample:has(svg)")).to_have_count(5)
    assert_accessible(page)
    for address in ("/signup", "/games/rummy/head-to-head", "/games/dice/rules", "/api/docs"):
        page.goto(service.url + address)
        assert_accessible(page)
