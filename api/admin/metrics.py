"""Serves /metrics. The figures come from the database, so every web process gives the same ones."""

from collections import Counter
from collections.abc import Iterator, Mapping

from flask import Response
from prometheus_client import CollectorRegistry, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from api.context import reader
from ladder.admin.health import CANCELLED, health
from ladder.bots.models import ACTIVE, CHECKING, REJECTED, RETIRED
from ladder.jobs.processes import ROLES
from ladder.matches.models import FAILED, FINISHED, QUEUED, RUNNING

_MATCH_STATUSES = (QUEUED, RUNNING, FINISHED, FAILED, CANCELLED)
_BOT_STATUSES = (CHECKING, ACTIVE, REJECTED, RETIRED)


def metrics() -> Response:
    registry = CollectorRegistry()
    registry.register(_Service())
    return Response(generate_latest(registry), content_type="text/plain; version=0.0.4")


class _Service(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        found = health(reader())
        for name, meaning, field in [
            ("jobs_waiting", "Jobs that no worker holds", "waiting"),
            ("jobs_running", "Jobs that a worker holds", "running"),
            (
                "longest_wait_seconds",
                "The longest that a job has waited for a turn",
                "longest_wait",
            ),
        ]:
            values = {queue: getattr(sizes, field) for queue, sizes in found.queues.items()}
            yield _gauge(name, meaning, "queue", values)
        roles = Counter(process.role for process in found.processes)
        yield _gauge("processes", "Living processes", "role", {r: roles[r] for r in ROLES})
        yield _gauge("matches", "Matches", "status", {s: found.matches[s] for s in _MATCH_STATUSES})
        yield _gauge("bots", "Bot versions", "status", {s: found.bots[s] for s in _BOT_STATUSES})


def _gauge(name: str, meaning: str, label: str, values: Mapping[str, float]) -> GaugeMetricFamily:
    gauge = GaugeMetricFamily(f"cardhall_{name}", meaning, labels=[label])
    for key, value in values.items():
        gauge.add_metric([key], value)
    return gauge
