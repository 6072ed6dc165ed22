"""Starts the service's parts, after checking all that could stop them."""

import fcntl
import logging
import socket
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial

from sqlalchemy import select

from api.server import run_site
from cardhall.cli.output import say
from cardhall.service.preload import warm_up
from cardhall.service.private_redis import socket_path, start_redis
from cardhall.service.supervisor import Supervisor
from ladder.bots.bots import add_house_bots
from ladder.games.versions import declare_games
from ladder.jobs.jobs import CHECKS
from ladder.jobs.processes import declare_worker_version
from ladder.ratings.models import Ladder
from ladder.ratings.standings import refit
from ladder.settings import Settings
from ladder.storage.database import Database
from ladder.storage.location import record_location
from ladder.storage.sqlite_versions import has_wal_reset_bug
from referee.errors import InputError
from referee.games import game_names, problems
from sandbox.host.selftest import require_walls
from sandbox.inside.kernel import die_with_parent
from worker.queue.broker import broker_url
from worker.queue.consumer import run_worker
from worker.queue.dispatcher import Dispatcher
from worker.queue.scheduler import Scheduler
from worker.queue.tables import run_table_worker

log = logging.getLogger(__name__)

_LOCK_WAIT_SECONDS = 3
"""How long a service that was just killed may take to release the lock on its folder."""


def launch(settings: Settings, parts: set[str]) -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    logging.raiseExceptions = False  # On a full disk, drop log lines and carry on.
    for chatty in ("alembic", "celery", "kombu"):
        logging.getLogger(chatty).setLevel(logging.WARNING)
    if settings.broker_url:
        broker_url(settings)
    _warn_of_unshared_settings(settings, parts)
    if "worker" in parts:
        for wall in require_walls():
            log.info("the sandbox goes without one added wall, %s: %s", wall.name, wall.detail)
    with ExitStack() as stack:
        if "broker" in parts:
            stack.enter_context(_lock_data_folder(settings))
        listener = stack.enter_context(_listen(settings)) if "api" in parts else None
        _prepare_database(settings, parts)
        private_broker = "broker" in parts and not settings.broker_url
        redis_path = stack.enter_context(socket_path(settings)) if private_broker else None
        warm_up()
        supervisor = stack.enter_context(Supervisor())
        if redis_path:
            start_redis(supervisor, redis_path)
        if listener:
            settings.cookie_key()
            supervisor.start("site", partial(run_site, settings, listener, die_with_parent))
        if "scheduler" in parts:
            supervisor.start("notify", lambda: Dispatcher(settings).run())
            supervisor.start("sched", lambda: Scheduler(settings).run())
        if "worker" in parts and settings.workers:
            # One more only checks uploads, so that an author never waits behind a long match.
            supervisor.start("checks", partial(run_worker, settings, [CHECKS]))
            # And one only moves bots at tables, where people are waiting.
            supervisor.start("tables", partial(run_table_worker, settings))
            for _ in range(settings.workers):
                supervisor.start("worker", partial(run_worker, settings))
        say(f"Cardhall is {_status_text(listener, parts)}. Ctrl-C stops it.")
        supervisor.watch()


def _warn_of_unshared_settings(settings: Settings, parts: set[str]) -> None:
    if "broker" in parts or not settings.database_url:
        return
    if "api" in parts and not settings.secret_key.get_secret_value():
        log.warning("CARDHALL_SECRET_KEY is not set, so sign-ins hold on this machine alone")
    if "api" not in parts and not settings.broker_url:
        log.warning("CARDHALL_BROKER_URL is not set, so only parts with this data folder are heard")


def _prepare_database(settings: Settings, parts: set[str]) -> None:
    for problem in problems():
        log.warning("%s", problem)
    with closing(Database(settings)) as database, database.reporting_errors():
        if parts == {"worker"}:
            # A worker of another version must change neither the schema nor the house bots.
            database.schema()
            return
        database.migrate()
        record_location(database)
        log.info("the database is %s", database.name)
        if database.engine.name == "sqlite" and has_wal_reset_bug(sqlite3.sqlite_version_info):
            log.info(
                "SQLite %s has a very rare bug that can damage a database, so keep backups; "
                "3.51.3 fixes it",
                sqlite3.sqlite_version,
            )
        with database.write() as session:
            declare_worker_version(session)
        declare_games(database)
        add_house_bots(database)
        # A new ladder gets its house bots on the board. Every other fit is the scheduler's.
        with database.read() as session:
            new = select(Ladder.name).where(Ladder.fitted_revision == 0)
            names = session.scalars(new.where(Ladder.name.in_(game_names()))).all()
        for name in names:
            refit(database, name)


def _status_text(listener: socket.socket | None, parts: set[str]) -> str:
    if listener is None:
        return f"running its {' and '.join(parts)}"
    host, port = listener.getsockname()[:2]
    return f"at http://{f'[{host}]' if ':' in host else host}:{port}"


def _listen(settings: Settings) -> socket.socket:
    """Binds in the supervisor, so that a port in use gives one clear error, and connections wait
    while the site restarts.
    """
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        return socket.create_server((settings.host, settings.port), family=family, backlog=1024)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise InputError(
            f"cannot listen on {settings.host} port {settings.port}: {cause}; "
            "stop any earlier server, or choose another with --host or --port"
        ) from None


@contextmanager
def _lock_data_folder(settings: Settings) -> Iterator[None]:
    with (settings.data_folder() / "serve.lock").open("w") as lock:
        deadline = time.monotonic() + _LOCK_WAIT_SECONDS
        while True:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                if time.monotonic() > deadline:
                    folder = settings.data_folder()
                    raise InputError(f"another `cardhall serve` is using {folder}") from None
                time.sleep(0.05)
        yield
