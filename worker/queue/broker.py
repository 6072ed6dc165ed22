"""The Celery app. A message only wakes a worker, which asks the database what to do next."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from celery import Celery
from kombu.exceptions import ChannelError

from ladder.jobs.jobs import MATCHES
from ladder.settings import Settings
from referee.errors import InputError

TASK = "cardhall.wake"
FILES = "filesystem://"


def redis_socket(settings: Settings) -> Path:
    """Where `cardhall serve` puts its private Redis, or a link to it."""
    return settings.data_folder() / "redis.sock"


def broker_url(settings: Settings) -> str:
    if url := settings.broker_url:
        if not _is_valid(url):
            raise InputError(f"CARDHALL_BROKER_URL must be redis://HOST:PORT/0 or {FILES}")
        return _verifying(url) if url.startswith("rediss://") else url
    socket = redis_socket(settings)
    return f"redis+socket://{socket.resolve()}" if socket.exists() else FILES


def _is_valid(url: str) -> bool:
    try:
        schemes = ("redis://", "rediss://", "redis+socket://", FILES)
        return url.startswith(schemes) and urlsplit(url).port != 0
    except ValueError:
        return False


def _verifying(url: str) -> str:
    """Left to itself, kombu accepts any certificate."""
    parts = urlsplit(url)
    options = {"ssl_cert_reqs": "required"} | dict(parse_qsl(parts.query))
    level = options["ssl_cert_reqs"].lower().removeprefix("cert_")
    if level not in ("required", "optional", "none"):
        raise InputError("in CARDHALL_BROKER_URL, ssl_cert_reqs must be required or none")
    options["ssl_cert_reqs"] = level
    if level != "none":
        options.setdefault("ssl_check_hostname", "true")
    return parts._replace(query=urlencode(options)).geturl()


def make_app(settings: Settings) -> Celery:
    url = broker_url(settings)
    # Celery prefers these to what it is told, and they belong to some other program.
    for name in [name for name in os.environ if name.startswith("CELERY_")]:
        del os.environ[name]
    # Without a host, even for files, each connection logs a warning.
    app = Celery(
        "cardhall", broker=f"{url}localhost" if url == FILES else url, set_as_current=False
    )
    app.conf.update(
        task_default_queue=MATCHES,
        task_ignore_result=True,
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        broker_transport_options={"socket_timeout": 10, "socket_connect_timeout": 5},
    )
    if url == FILES:
        folder = settings.data_folder() / "queue"
        folder.mkdir(exist_ok=True)
        folders = ("data_folder_in", "data_folder_out", "control_folder")
        app.conf.broker_transport = "worker.queue.file_transport:Transport"
        app.conf.broker_transport_options = dict.fromkeys(folders, str(folder))
    return app


class Notifier:
    """Tells workers about jobs.

    After an error of the broker, call `disconnect`, and the next use connects again.
    """

    def __init__(self, settings: Settings) -> None:
        self._app = make_app(settings)
        self._connection: Any = None

    def notify(self, queue: str) -> None:
        """Wakes one of the workers that serve this queue."""
        self._app.send_task(TASK, queue=queue, connection=self._connect(), retry=False)

    def messages(self, queue: str) -> int:
        try:
            return int(self._connect().default_channel.queue_declare(queue, passive=True)[1])
        except ChannelError:  # Redis drops a list with its last item.
            return 0

    def _connect(self) -> Any:
        if self._connection is None:
            self._connection = self._app.connection_for_write().ensure_connection(max_retries=0)
        return self._connection

    def disconnect(self) -> None:
        connection, self._connection = self._connection, None
        if connection is not None:
            connection.collect()
