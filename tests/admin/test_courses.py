"""What an admin sees of courses, and does for them."""

from click.testing import CliRunner

from cardhall.cli.admin import admin
from ladder.accounts.accounts import set_role
from ladder.jobs.jobs import CHECKS, MATCHES
from ladder.jobs.models import Job
from tests.api.site import on_sqlite, sign_in, sign_up
from tests.courses import CONTEST, post, start_course


@on_sqlite
def test_the_page_tells_a_search_for_copied_code_from_a_listing(client, database):
    sign_up(client, "root")
    set_role(database, "root", "admin", held=True)
    with database.write() as session:
        session.add(Job(queue=MATCHES, attempts=1, error="broken"))
        session.add(Job(queue=CHECKS, attempts=2, error="broken"))
    sign_in(client, "root")
    page = client.get("/admin").text
    assert "the search for copied code<td>at attempt 1" in page
    assert "the listing of uploads<td>at attempt 2" in page


@on_sqlite
def test_an_admin_hands_a_contest_over_to_delete_its_organiser(client, database, settings):
    def run(*arguments):
        return CliRunner().invoke(admin, [*arguments, "--data", str(settings.data)])

    boss, assistant = start_course(client, database, private=True), sign_up(client, "assistant")
    assert "cardhall admin hand-over" in str(run("delete-user", "boss", "--yes").exception)
    assert "only to an organiser" in str(run("hand-over", "1", "assistant").exception)
    post(client, boss, "staff", name="assistant")
    assert run("suspend", "boss").exit_code == 0
    assert run("hand-over", "1", "assistant").stdout == "assistant organises contest 1.\n"
    assert run("delete-user", "boss", "--yes").stdout == "boss is deleted.\n"
    assert client.get(CONTEST, headers=assistant).json["organiser"] == "assistant"
