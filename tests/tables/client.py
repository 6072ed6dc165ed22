"""Plays at tables through their routes, and does the workers' jobs on request."""

from copy import deepcopy

import pytest
from sqlalchemy import select

from ladder.jobs.models import Job
from ladder.tables.models import StoredTable
from ladder.tables.play import boards_of
from referee.bots.log import Log
from referee.bots.program import house_program
from referee.bots.trusted import TrustedPlayer
from referee.player import Sitting
from tests.api.site import API, sign_up, upload
from worker.queue.jobs import JobRunner
from worker.queue.tables import TableWorker


class TableClient:
    def __init__(self, client, database, settings, fork_servers):
        self.client, self.database = client, database
        self.runner = JobRunner(settings)
        self.runner._fork_servers = fork_servers
        self.worker = TableWorker(settings, fork_servers)
        self.ada = sign_up(client, "ada")

    def restart_worker(self, memory_bytes):
        self.worker.close()
        settings = self.database.settings.model_copy(update={"table_memory_bytes": memory_bytes})
        self.worker = TableWorker(settings, self.runner._fork_servers)

    def open(self, game, *seats, seed="7", **terms):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("ladder.tables.lobby.new_seed", lambda: seed)
            answer = self.try_open(game, *seats, **terms)
        assert answer.status_code == 201, answer.text
        self.choose(answer.json)
        return answer.json

    def choose(self, table):
        self.id, self.path = table["id"], f"{API}/tables/{table['id']}"

    def change_last_discard(self):
        """As if the bot in the first seat had chosen another card in its first turn."""
        other = self.boards()[0].state.hands[0][0]
        with self.database.write() as session:
            session.get_one(StoredTable, self.id).moves = [[1, other]]

    def try_open(self, game, *seats, **terms):
        body = {"game": game, "seats": seats, **terms}
        return self.client.post(f"{API}/tables", json=body, headers=self.ada)

    def get(self, path="", who=None):
        return self.client.get(self.path + path, headers=self.ada if who is None else who)

    def post(self, path, who=None, **body):
        return self.client.post(self.path + path, json=body, headers=who or self.ada)

    def move(self, move, who=None, **terms):
        terms = {"protocol": 1, "step": self.get(who=who).json["step"], **terms}
        return self.post("/moves", who, move=move, **terms)

    def friend(self, name):
        who = sign_up(self.client, name)
        assert self.post("/join", who, invitation=self.get().json["invitation"]).status_code == 200
        return who

    def job(self):
        with self.database.read() as session:
            return session.scalar(select(Job).where(Job.held_until.is_(None)))

    def work(self):
        while job := self.job():
            self.worker.run(job.id) if job.table_id else self.runner.drain()

    def boards(self):
        with self.database.read() as session:
            table = session.get_one(StoredTable, self.id)
        with boards_of(table) as boards:
            return deepcopy(boards)

    def greedy_move(self):
        board = next(b for b in self.boards() if b.mover and not b.mover.bot_id)
        game, seat = board.match.game, board.state.seat
        player = TrustedPlayer(game, house_program(game, "greedy"), Log())
        player.start(Sitting(0, 0, seat, "x"))
        player.begin_game(Sitting(0, 0, seat, "x"), board.state)
        try:
            return player.move(board.state)
        finally:
            player.close()

    def play_out(self, look=lambda table: None, most=500):
        for _ in range(most):
            self.work()
            look(table := self.get("?since=0").json)
            if table["finished"]:
                return table
            answer = self.move(self.greedy_move())
            assert answer.status_code == 200, answer.text
            look(answer.json)
        return table

    def activate(self, source, who=None):
        bot = upload(self.client, who or self.ada, source).json["id"]
        self.work()
        checked = self.client.get(f"{API}/bots/{bot}", headers=who or self.ada).json
        assert checked["status"] == "active", checked["error"]
        return bot
