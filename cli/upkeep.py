"""The commands of `cardhall admin` that look after users, bots, matches and backups."""

import secrets
from contextlib import closing
from pathlib import Path

import click

from cli.admin import opened_database
from cli.output import say
from cli.service import data_option
from ladder import accounts, backup, credentials, erasure, moderation
from ladder.bots import seat_house_bots
from ladder.database import Database
from ladder.settings import load_settings

_name = click.argument("name")
_file = click.argument("file", type=Path)
_ID = click.IntRange(1, 10**15)
_ask = click.option("--ask", is_flag=True, help="Type a password, instead of being given one.")


def _password(ask: bool) -> str:
    if ask:
        return str(click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    return secrets.token_urlsafe(12)


@click.command()
@_name
@click.option("--role", "roles", type=click.Choice(accounts.ROLES), multiple=True)
@_ask
@data_option
def create_user(name: str, roles: tuple[str, ...], ask: bool, data: Path | None) -> None:
    """Make an account, even while sign-up is closed.

    \b
      cardhall admin create-user ada --role admin
    """
    with opened_database(data) as database:
        seat_house_bots(database)
        user = accounts.sign_up(database, name, password := _password(ask))
        for role in roles:
            accounts.set_role(database, name, role, held=True)
    say(f"Made {user.name}." + ("" if ask else f" The password is {password}"))


@click.command()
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


@click.command()
@_name
@click.option("--undo", is_flag=True, help="Let them in again.")
@data_option
def suspend(name: str, undo: bool, data: Path | None) -> None:
    """Shut a user out. Their bots play on, unless you disable them."""
    with opened_database(data) as database, database.write() as session:
        user = moderation.get_user(session, name)
        user.suspended = not undo
    say(f"{user.name} is {'no longer ' * undo}suspended.")


@click.command()
@_name
@click.confirmation_option(prompt="Delete this account and its sources for good?")
@data_option
def delete_user(name: str, data: Path | None) -> None:
    """Delete an account with its sources and logs."""
    with opened_database(data) as database, database.write() as session:
        erasure.delete_account(session, moderation.get_user(session, name).id)
    say(f"{name} is deleted.")


@click.command()
@click.argument("bot", type=_ID)
@click.option("--reason", default="", help="Shown to its owner.")
@data_option
def disable_bot(bot: int, reason: str, data: Path | None) -> None:
    """Take a version off its ladder, and never run it again."""
    with opened_database(data) as database, database.write() as session:
        moderation.disable_bot(session, bot, reason)
    say(f"Bot {bot} is disabled.")


@click.command()
@click.argument("match", type=_ID, required=False)
@data_option
def retry(match: int | None, data: Path | None) -> None:
    """Queue a failed match again, or all of them."""
    with opened_database(data) as database, database.write() as session:
        count = moderation.retry_failed(session, match)
    say(f"Matches queued again: {count:,}.")


@click.command("backup")
@_file
@data_option
def back_up(file: Path, data: Path | None) -> None:
    """Write the whole database to one file."""
    with opened_database(data) as database:
        backup.back_up(database, file)
    say(f"Wrote {file}: {file.stat().st_size:,} bytes.")


@click.command()
@_file
@click.option("--replace", is_flag=True, help="Discard what the database holds.")
@data_option
def restore(file: Path, replace: bool, data: Path | None) -> None:
    """Fill a database, SQLite or PostgreSQL, from a backup."""
    with closing(Database(load_settings(data=data))) as database, database.explaining():
        backup.restore(database, file, replace)
    say(f"Restored {file}.")


COMMANDS = [create_user, reset_password, suspend, delete_user, disable_bot, retry, back_up, restore]
