"""The faults that every deployment must survive, and the audit that follows each."""

import signal
from collections import Counter
from contextlib import contextmanager

from sqlalchemy import func, select

from ladder.bots.models import Bot
from ladder.jobs.jobs import MATCHES
from ladder.jobs.models import Job
from ladder.matches.models import StoredMatch, StoredRecord
from ladder.ratings.totals import read_totals
from referee.games import NAMES
from referee.records.record import parse
from referee.scoring import observe
from tests.commands import PLAIN_BOT
from tests.servers import gone, wait_for
from worker.queue.broker import Notifier

SHORT_LEASE = {"CARDHALL_LEASE_SECONDS": "1.5", "CARDHALL_REST_DEALS": "2"}
# About half a second, which is long enough to be caught in mid-match.
TERMS = {"game": "rummy", "bots": [1, 2], "deals": 150, "seed": "7"}


class Deployment:
    """A running service. `parts()` gives those of its commands that are running."""

    def __init__(self, site, parts, settings, database):
        self.site, self.parts, self.settings, self.database = site, parts, settings, database
        self.uploads, self.matches = [], []
        self.author = site.user()

    def processes(self, name):
        return [found for part in self.parts() for found in part.processes(f"cardhall-{name}")]

    def log(self):
        return "".join(part.log.read_text() for part in self.parts())

    def upload(self):
        self.uploads.append(self.author.upload(PLAIN_BOT)["id"])

    def challenge(self):
        self.matches.append(self.author.post("/matches", TERMS)["id"])
        return self.matches[-1]

    def job(self, match):
        with self.database.read() as session:
            return session.scalar(select(Job).where(Job.match_id == match))

    def messages(self):
        notifier = Notifier(self.settings)
        try:
            return notifier.messages(MATCHES)
        finally:
            notifier.disconnect()

    def get_busy(self):
        """Gives the id of a match in play, and its worker. Rated matches will follow."""
        match = self.challenge()
        job = wait_for(lambda: (found := self.job(match)).lease and found)
        self.upload()
        pid = int(job.worker.rpartition(":")[2])
        return match, next(found for found in self.processes("worker") if found.pid == pid)

    def audit(self):
        for bot in self.uploads:
            assert self.author.verdict({"id": bot})["status"] != "rejected"
        self.author.ranked({"id": self.uploads[-1], "game": "rummy"})
        assert len({self.author.finished({"id": match})["digest"] for match in self.matches}) == 1
        with self.database.write() as session:
            session.execute(select(Bot.id).with_for_update(read=True))  # No result lands meanwhile.
            recount(session)


def recount(session):
    """Every match has a job or one record, no bot was blamed, and the totals fit the records."""
    totals, deals = Counter(), Counter()
    waiting = select(func.count()).where(Job.match_id == StoredMatch.id).scalar_subquery()
    rows = select(StoredMatch, StoredRecord.content, waiting).outerjoin(StoredRecord)
    for match, content, jobs in session.execute(rows):
        assert match.status != "failed", match.error
        assert (match.status == "finished", bool(content)) == (not jobs, not jobs)
        assert not any(entry.fouls for entry in match.entries)
        if content and match.rated:
            record, ids = parse(content)[0], [entry.bot_id for entry in match.entries]
            deals.update(ids * match.deals)
            for pattern, count in observe(record.match, record.results):
                seats = sorted(zip(ids, pattern, strict=True), key=lambda seat: seat[0])
                totals[tuple(zip(*seats, strict=True))] += count
    stored = [tally for game in NAMES for tally in read_totals(session, game)]
    assert totals
    assert totals == {(tally.bots, tally.pattern): tally.deals for tally in stored}
    assert deals == dict(session.execute(select(Bot.id, Bot.deals).where(Bot.deals > 0)).all())


@contextmanager
def frozen(deployment, process):
    # On SQLite, a writer that is frozen would stop all the others, so we hold the lock meanwhile.
    with deployment.database.write() as session:
        session.connection()
        process.send_signal(signal.SIGSTOP)
        wait_for(lambda: process.status() == "stopped")
    try:
        yield
    finally:
        process.send_signal(signal.SIGCONT)


def kill_a_worker(deployment):
    match, worker = deployment.get_busy()
    its_bots = worker.children(recursive=True)
    worker.kill()
    wait_for(lambda: all(map(gone, its_bots)))
    wait_for(lambda: f"match {match} is taken back" in deployment.log())


def freeze_a_worker(deployment):
    match, worker = deployment.get_busy()
    with frozen(deployment, worker):
        wait_for(lambda: f"match {match} is taken back" in deployment.log())
    wait_for(lambda: f"match {match}: the lease had lapsed" in deployment.log())


def notify_twice(deployment):
    deployment.get_busy()
    notifier = Notifier(deployment.settings)
    deployment.challenge()
    for _ in range(4):
        notifier.notify(MATCHES)
    wait_for(lambda: not notifier.messages(MATCHES))
    notifier.disconnect()
    for found in deployment.matches[-2:]:
        deployment.author.finished({"id": found})
        assert deployment.log().count(f"match {found} is played") == 1


def kill_the_scheduler(deployment):
    deployment.get_busy()
    for scheduler in deployment.processes("sched") + deployment.processes("notify"):
        scheduler.kill()


COMMON = [kill_a_worker, freeze_a_worker, notify_twice, kill_the_scheduler]
