"""cardhall admin"""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import click

from cli.output import say
from cli.service import data_option
from ladder.accounts import ROLES, set_role
from ladder.database import SQLITE_FILE, Database
from ladder.settings import load_settings
from referee.errors import InputError

_role = click.argument("role", type=click.Choice(ROLES))


@click.group()
def admin() -> None:
    """Look after a server. These work on its database directly, whether or not it is running."""


@admin.command()
@click.argument("name")
@_role
@data_option
def grant(name: str, role: str, data: Path | None) -> None:
    """Give a user a role. An organiser may create contests."""
    with opened_database(data) as database:
        say(f"{set_role(database, name, role, held=True).name} has the {role} role.")


@admin.command()
@click.argument("name")
@_role
@data_option
def revoke(name: str, role: str, data: Path | None) -> None:
    """Take a role from a user. An organiser keeps the contests already created."""
    with opened_database(data) as database:
        say(f"{set_role(database, name, role, held=False).name} does not have the {role} role.")


@contextmanager
def opened_database(data: Path | None) -> Iterator[Database]:
    settings = load_settings(data=data)
    # A mistyped folder must not become a new, empty server.
    if not settings.database_url and not (settings.data / SQLITE_FILE).exists():
        raise InputError(
            f"{settings.data} holds no database; give the server's folder with --data, "
            "or set CARDHALL_DATABASE_URL"
        )
    with closing(Database(settings)) as database:
        database.migrate()
        yield database
