"""The worker that moves the bots at tables, where people are waiting.

It finds its jobs in the database and not through the broker, so that a turn goes to the worker
that has the table's bots loaded. Each turn has a thread, so a slow table delays only itself.
"""

import logging
import threading
import time
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial

from sqlalchemy import select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from ladder.bots.models import Bot
from ladder.contests.contests import limits_of
from ladder.games.versions import unplayable
from ladder.jobs import jobs, processes
from ladder.jobs.models import Job
from ladder.settings import Settings
from ladder.storage.changes import ChangeWatch
from ladder.storage.database import Database, outage
from ladder.tables.bot_moves import Failure, Run, Turn, due_turns, store_runs
from ladder.tables.models import StoredTable
from referee.bots.log import Log
from referee.bots.messages import MAX_LEVEL
from referee.errors import GameError
from referee.folders import anchor_of
from referee.game import Game
from sandbox.errors import SandboxError
from worker.open_files import raise_open_file_limit
from worker.queue.consumer import wait_for_own_version
from worker.queue.heartbeat import process_name, registered, try_to_write
from worker.queue.programs import accepted_program
from worker.queue.table_bots import LoadedGame, LoadedGames
from worker.runtimes.registry import seat_bot
from worker.seats.fork_servers import ForkServers
from worker.seats.player import SandboxedPlayer

log = logging.getLogger(__name__)

_TICK_SECONDS = 0.025
_IDLE_TICK_SECONDS = 0.1
_HEAD_START_SECONDS = 0.06
"""How long a turn is left to whichever worker has its bots loaded."""
_TURNS_AT_ONCE = 32
_TURNS_FOR_ONE_HOST = 12
_UNLOAD_AFTER_SECONDS = 600
_RENEWALS_PER_LEASE = 4
_WAITING = (
    select(Job.id, StoredTable.id, StoredTable.host_id)
    .join(StoredTable, Job.table_id == StoredTable.id)
    .where(Job.queue == jobs.TABLES, Job.held_until.is_(None))
    .order_by(Job.id)
)


def run_table_worker(settings: Settings) -> None:
    """Runs until SIGTERM, or until the service wants another version of the worker."""
    raise_open_file_limit()
    with closing(TableWorker(settings, ForkServers())) as worker:
        wait_for_own_version(worker.database, settings)
        with registered(worker.database, processes.TABLES, settings.lease_seconds):
            while not worker.is_outdated:
                time.sleep(_TICK_SECONDS if worker.tick() else _IDLE_TICK_SECONDS)


class TableWorker:
    def __init__(self, settings: Settings, fork_servers: ForkServers) -> None:
        self.database, self.is_outdated = Database(settings), False
        self._settings, self._fork_servers = settings, fork_servers
        self._lacking: list[str] = []
        self._worker_version = processes.own_worker_version()
        self._games = LoadedGames(settings.table_memory_bytes)
        self._watch = ChangeWatch(self.database)
        # A fork server dies with the thread that started it, and these threads never end.
        self._threads = ThreadPoolExecutor(_TURNS_AT_ONCE)
        self._running: dict[int, tuple[int, Future[None]]] = {}
        """By job: the table's host, and the turn."""
        self._postponed: dict[int, float] = {}
        """When each job that is still waiting was first seen."""
        self._leases: set[jobs.Lease] = set()
        self._stopping = threading.Event()
        self._next_upkeep = 0.0

    def tick(self) -> bool:
        """Starts the turns that are due, and returns whether any table is active here."""
        self._running = {job: turn for job, turn in self._running.items() if not turn[1].done()}
        loaded = self._games.tables()
        with suppress(DBAPIError):  # The next tick tries again.
            if is_upkeep_due := time.monotonic() >= self._next_upkeep:
                self._upkeep(loaded)
            if self._watch.changed() or self._postponed or is_upkeep_due:
                self._start_turns(loaded)
        return bool(loaded or self._running or self._postponed)

    def _start_turns(self, loaded: set[int]) -> None:
        with self.database.engine.connect() as connection:
            lacking = StoredTable.game.in_(self._lacking)
            waiting = connection.execute(
                _WAITING.where(~lacking) if self._lacking else _WAITING
            ).all()
        now, postponed = time.monotonic(), {}
        busy = Counter(host for host, _ in self._running.values())
        for job_id, table_id, host in waiting:
            seen_at = self._postponed.get(job_id, now)
            has_room = busy[host] < _TURNS_FOR_ONE_HOST and busy.total() < _TURNS_AT_ONCE
            is_ours = table_id in loaded or now - seen_at >= _HEAD_START_SECONDS
            if has_room and is_ours and job_id not in self._running:
                self._running[job_id] = host, self._threads.submit(self.run, job_id)
                busy[host] += 1
            else:
                postponed[job_id] = seen_at
        self._postponed = postponed

    def _upkeep(self, loaded: set[int]) -> None:
        """Renews the leases of long turns, and unloads the tables that are over or idle."""
        seconds = self._settings.lease_seconds
        self._next_upkeep = time.monotonic() + seconds / _RENEWALS_PER_LEASE
        for lease in self._leases.copy():
            try_to_write(self.database, partial(jobs.renew, lease=lease, seconds=seconds))
        with self.database.read() as session:
            self._lacking = list(unplayable(session))
            self.is_outdated = not self._has_required_version(session)
            in_play = select(StoredTable.id).where(
                StoredTable.id.in_(loaded), ~StoredTable.finished
            )
            over = loaded.difference(session.scalars(in_play)) if loaded else ()
        self._games.unload(over, _UNLOAD_AFTER_SECONDS)
        if not (loaded or self._running):
            self._fork_servers.close_idle()

    def _has_required_version(self, session: Session) -> bool:
        return processes.required_worker_version(session) in ("", self._worker_version)

    def run(self, job_id: int) -> None:
        """Takes one turn: the moves of a table's bots, until people are to move."""
        lease = None
        try:
            with self.database.write() as session:
                if not self._has_required_version(session):
                    return
                lease = jobs.claim(session, job_id, self._settings.lease_seconds, process_name())
            if lease and lease.table_id:
                self._leases.add(lease)
                self._take_turn(lease, lease.table_id)
        except Exception as error:
            self._report(job_id, lease, error)
        finally:
            self._leases.discard(lease)

    def _take_turn(self, lease: jobs.Lease, table_id: int) -> None:
        with self.database.read() as session:
            turns = due_turns(session, table_id)
        runs = [self._play(table_id, turn) for turn in turns]
        with self.database.write() as session:
            if jobs.complete(session, lease):
                store_runs(session, table_id, runs)

    def _report(self, job_id: int, lease: jobs.Lease | None, error: Exception) -> None:
        if self._stopping.is_set():
            return
        is_outage = isinstance(error, DBAPIError) and outage(error)
        is_known = is_outage or isinstance(error, SandboxError)
        summary = str(error).partition("\n")[0]
        subject = lease or f"job {job_id}"
        log.error("%s failed, and will be tried again: %s", subject, summary, exc_info=not is_known)
        if lease is None:
            self._stopping.wait(1)
            return
        # The reason is public, and an unexpected error's text might quote anything.
        reason = (
            summary
            if is_known or isinstance(error, GameError)
            else f"an internal {type(error).__name__}"
        )
        # An outage does not count against the job.
        give_back = partial(jobs.give_back, lease=lease, error=None if is_outage else reason)
        while not (try_to_write(self.database, give_back) or self._stopping.wait(0.5)):
            pass

    def _play(self, table_id: int, turn: Turn) -> Run:
        key = table_id, turn.rotation
        game = self._games.take(key)
        if game and (turn.withdrawn or not game.leads_to(turn)):
            game.close()
            game = None
        if turn.withdrawn:
            failure = Failure(turn.withdrawn[0], "was withdrawn", "it was disabled or deleted")
            return Run(turn.rotation, len(turn.moves), turn.bots, failure=failure)
        game = game or LoadedGame(turn, partial(self._seated, turn.match.game))
        try:
            run = game.play(turn)
        except BaseException:
            game.close()
            raise
        if run.failure or game.is_over:
            game.close()
        else:
            self._games.keep(key, game)
        if run.failure and (name := turn.names[run.failure.position]) == anchor_of(turn.match.game):
            raise SandboxError(f"{name} could not play")
        return run

    def _seated(self, game: Game, bot_id: int) -> SandboxedPlayer:
        with self.database.read() as session:
            bot = session.get_one(Bot, bot_id)
            content, limits = bot.upload.content, limits_of(bot, self._settings)
        program = accepted_program(bot, content)
        return seat_bot(game, program, Log(MAX_LEVEL, limits.log_bytes), self._fork_servers, limits)

    def close(self) -> None:
        """Hands back the turns in progress. Their bots end with the process."""
        self._stopping.set()
        self._threads.shutdown(wait=False, cancel_futures=True)
        for lease in self._leases.copy():
            try_to_write(self.database, partial(jobs.give_back, lease=lease, error=None))
        self._games.unload((), idle_seconds=0)
        self._watch.close()
        self.database.close()
