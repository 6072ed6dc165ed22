"""cardhall serve, and its parts one by one: api, worker and scheduler."""

import os
from pathlib import Path
from typing import Any

import click

from cardhall.local.seating import require_linux

data_option = click.option("--data", type=Path, metavar="DIR", help="[default: ./cardhall-data]")
_host = click.option("--host", help="Use 0.0.0.0 to let other machines in.  [default: 127.0.0.1]")
_port = click.option("--port", type=int, help="[default: 8000]")
_workers = click.option("--workers", type=int, metavar="N", help="[default: one for each core]")


def _run(parts: set[str], given: dict[str, Any]) -> None:
    require_linux()
    # Before NumPy loads: its thread pool would go unused, and threads do not survive a fork.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from cardhall.service.launch import launch
    from ladder.settings import load_settings

    launch(load_settings(**given), parts)


@click.command()
@data_option
@_host
@_port
@_workers
def serve(**given: Any) -> None:
    """Run the site, the workers and the scheduler. Ctrl-C stops them all.

    \b
      cardhall serve
      cardhall serve --data /srv/cardhall --host 0.0.0.0 --workers 8
    """
    _run({"broker", "api", "worker", "scheduler"}, given)


@click.command()
@data_option
@_host
@_port
def api(**given: Any) -> None:
    """Run the site alone."""
    _run({"api"}, given)


@click.command()
@data_option
@_workers
def worker(**given: Any) -> None:
    """Run workers alone."""
    _run({"worker"}, given)


@click.command()
@data_option
@click.option("--workers", type=int, metavar="N", help="Plan for at least N workers.")
def scheduler(**given: Any) -> None:
    """Run the scheduler alone."""
    _run({"scheduler"}, given)
