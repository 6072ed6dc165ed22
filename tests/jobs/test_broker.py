"""Which broker is used, and whom it trusts."""

import shutil
import socket
import subprocess

import pytest
from kombu.exceptions import OperationalError

from ladder.settings import Settings
from referee.errors import InputError
from tests.servers import require, wait_for
from worker.queue.broker import FILES, Notifier, make_app


@pytest.mark.parametrize("name", ["BROKER_URL", "BROKER_READ_URL", "BROKER_WRITE_URL"])
def test_another_programs_celery_settings_are_ignored(tmp_path, monkeypatch, name):
    monkeypatch.setenv(f"CELERY_{name}", "memory://")
    ours = f"redis+socket://{tmp_path}/redis.sock"
    conf = make_app(Settings(data=tmp_path, broker_url=ours)).conf
    assert conf.broker_read_url == conf.broker_write_url == ours


def test_another_programs_result_backend_is_ignored(tmp_path, monkeypatch):
    monkeypatch.setenv("CELERY_RESULT_BACKEND", "cache+memory://")
    assert make_app(Settings(data=tmp_path, broker_url=FILES)).conf.result_backend is None


@pytest.mark.slow
def test_a_certificate_must_be_trusted_and_name_the_host(tmp_path):
    redis = require(shutil.which("redis-server"), "redis-server")
    make = "req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=test -addext"
    openssl = [require(shutil.which("openssl"), "openssl"), *make.split()]
    subprocess.run([*openssl, "subjectAltName=IP:127.0.0.1"], cwd=tmp_path, check=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = f"--bind 127.0.0.1 -::1 --port 0 --tls-port {port} --tls-auth-clients no"
    options += " --tls-cert-file cert --tls-key-file key --logfile log"
    server = subprocess.Popen([redis, *options.split(), "--save", ""], cwd=tmp_path)

    def messages(host, query):
        notifier = Notifier(Settings(broker_url=f"rediss://{host}:{port}/0{query}"))
        try:
            return notifier.messages("matches")
        finally:
            notifier.disconnect()

    try:
        wait_for(lambda: (log := tmp_path / "log").exists() and "Ready" in log.read_text(), 10)
        trusting = f"?ssl_ca_certs={tmp_path}/cert"
        assert messages("127.0.0.1", trusting) == messages("localhost", "?ssl_cert_reqs=none") == 0
        for host, query in [("127.0.0.1", ""), ("localhost", trusting)]:
            with pytest.raises(OperationalError, match="CERTIFICATE_VERIFY_FAILED"):
                messages(host, query)
        with pytest.raises(InputError, match="ssl_cert_reqs must be"):
            messages("127.0.0.1", "?ssl_cert_reqs=yes")
    finally:
        server.kill()
        server.wait()
