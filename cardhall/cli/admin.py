"""cardhall admin"""

import secrets
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import click

from cardhall.cli.output import say
from cardhall.cli.queue import id_argument, kind_argument
from cardhall.cli.service import data_option
from ladder.accounts import accounts, credentials, erasure
from ladder.accounts.accounts import ROLES, set_role
from ladder.admin import moderation
from ladder.contests import organising
from ladder.contests.contests import get_contest
from ladder.jobs.cancelling import cancel_duel, cancel_match
from ladder.settings import Settings, load_settings
from ladder.storage import backup
from ladder.storage.database import SQLITE_FILE, Database
from ladder.storage.location import require_location
from referee.errors import InputError

_role = click.argument("role", type=click.Choice(ROLES))
_name = click.argument("name")
_file = click.argument("file", type=Path)
_ID = click.IntRange(1, 10**15)
_ask = click.option("--ask", is_flag=True, help="Type a password, instead of being given one.")


def _password(ask: bool) -> str:
    if ask:
        return str(click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    return secrets.token_urlsafe(12)


@click.group()
def admin() -> None:
    """Look after a server. These work on its database directly, whether or not it is running."""


@admin.command()
@_name
@_role
@data_option
def grant(name: str, role: str, data: Path | None) -> None:
    """Give a user a role. An organiser may create contests, and an admin may open /admin."""
    with opened_database(data) as database:
        say(f"{set_role(database, name, role, held=True).name} has the {role} role.")


@admin.command()
@_name
@_role
@data_option
def revoke(name: str, role: str, data: Path | None) -> None:
    """Take a role from a user. An organiser keeps the contests already created."""
    with opened_database(data) as database:
        say(f"{set_role(database, name, role, held=False).name} does not have the {role} role.")


@admin.command()
@_name
@click.option("--role", "roles", type=click.Choice(ROLES), multiple=True)
@_ask
@data_option
def create_user(name: str, roles: tuple[str, ...], ask: bool, data: Path | None) -> None:
    """Make an account, even while sign-up is closed.

    \b
      cardhall admin create-user ada --role admin
    """
    with opened_database(data) as database:
        user = accounts.sign_up(database, name, password := _password(ask))
        for role in roles:
            set_role(database, name, role, held=True)
    say(f"Made {user.name}." + ("" if ask else f" The password is {password}"))


@admin.command()
@_name
@_ask
@data_option
def reset_password(name: str, ask: bool, data: Path | None) -> None:
    """Give a user a new password, and revoke all their tokens."""
    with opened_database(data) as database:
        with database.read() as session:
            user = moderation.get_user(session, name)
        credentials.set_password(database, user.id, password := _password(ask))
    say(f"{user.name} is signed out." + ("" if ask else f" The password is {password}"))


@admin.command()
@_name
@click.option("--undo", is_flag=True, help="Let them in again.")
@data_option
def suspend(name: str, undo: bool, data: Path | None) -> None:
    """Shut a user out, and cancel their work. Their bots play on, unless you disable them."""
    with opened_database(data) as database, database.write() as session:
        user = moderation.get_user(session, name)
        if undo:
            user.suspended = False
        else:
            moderation.suspend(session, user)
    say(f"{user.name} is {'no longer ' * undo}suspended.")


@admin.command()
@_name
@click.confirmation_option(prompt="Delete this account and its sources for good?")
@data_option
def delete_user(name: str, data: Path | None) -> None:
    """Delete an account with its sources and logs."""
    with opened_database(data) as database, database.write() as session:
        erasure.delete_account(session, moderation.get_user(session, name).id)
    say(f"{name} is deleted.")


@admin.command()
@click.argument("contest", type=_ID)
@_name
@data_option
def hand_over(contest: int, name: str, data: Path | None) -> None:
    """Give anyone's contest to another organiser, or to one of its staff."""
    with opened_database(data) as database, database.write() as session:
        organiser = get_contest(session, contest, lock=True).organiser
        heir = organising.hand_over(session, contest, organiser, name).organiser
    say(f"{heir.name} organises contest {contest}.")


@admin.command()
@click.argument("bot", type=_ID)
@click.option("--reason", default="", help="Shown to its owner.")
@data_option
def disable_bot(bot: int, reason: str, data: Path | None) -> None:
    """Take a version off its ladder, and never run it again."""
    with opened_database(data) as database, database.write() as session:
        moderation.disable_bot(session, bot, reason)
    say(f"Bot {bot} is disabled.")


@admin.command()
@click.argument("match", type=_ID, required=False)
@data_option
def retry(match: int | None, data: Path | None) -> None:
    """Queue a failed match again, or all of them."""
    with opened_database(data) as database, database.write() as session:
        count = moderation.retry_failed(session, match)
    say(f"Matches queued again: {count:,}.")


@admin.command()
@kind_argument
@id_argument
@data_option
def cancel(kind: str, number: int, data: Path | None) -> None:
    """Cancel anyone's match or duel."""
    with opened_database(data) as database, database.write() as session:
        (cancel_match if kind == "match" else cancel_duel)(session, number, None)
    say(f"{kind.capitalize()} {number} is cancelled.")


@admin.command("backup")
@_file
@data_option
def back_up(file: Path, data: Path | None) -> None:
    """Write the whole database to one file."""
    with opened_database(data) as database:
        backup.back_up(database, file)
    say(f"Wrote {file}: {file.stat().st_size:,} bytes.")


@admin.command()
@_file
@click.option("--replace", is_flag=True, help="Discard what the database holds.")
@data_option
def restore(file: Path, replace: bool, data: Path | None) -> None:
    """Fill a database, SQLite or PostgreSQL, from a backup."""
    with _named_database(_settings(data)) as database:
        backup.restore(database, file, replace)
    say(f"Restored {file}.")


@contextmanager
def opened_database(data: Path | None) -> Iterator[Database]:
    settings = _settings(data)
    # A mistyped folder must not become a new, empty server.
    if not settings.database_url and not (settings.data / SQLITE_FILE).exists():
        raise InputError(
            f"{settings.data} holds no database; give the server's folder with --data, "
            "or set CARDHALL_DATABASE_URL"
        )
    with _named_database(settings) as database:
        database.migrate()
        yield database


def _settings(data: Path | None) -> Settings:
    settings = load_settings(data=data)
    require_location(settings)
    return settings


@contextmanager
def _named_database(settings: Settings) -> Iterator[Database]:
    with closing(Database(settings)) as database, database.reporting_errors():
        click.echo(f"Database: {database.name}", err=True)
        yield database
