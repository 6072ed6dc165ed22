"""Talking to a server, and remembering which one and with what token."""

import json
import os
import re
import secrets
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path
from typing import Any, NamedTuple
from urllib.error import HTTPError
from urllib.request import HTTPRedirectHandler, Request, build_opener

from referee.errors import InputError

_API = "/api/v1"
_MAX_ANSWER_GIB = 2


class RefusedError(InputError):
    def __init__(self, status: int, cause: str) -> None:
        super().__init__(cause)
        self.status = status


class Server(NamedTuple):
    url: str
    token: str | None = None

    def get(self, path: str) -> dict[str, Any]:
        return self._ask(Request(f"{self.url}{_API}{path}"))

    def post(self, path: str, body: Mapping[str, object]) -> dict[str, Any]:
        headers = {"Content-Type": "application/json"}
        return self._ask(Request(f"{self.url}{_API}{path}", json.dumps(body).encode(), headers))

    def upload(
        self, path: str, fields: Mapping[str, str], filename: str, content: bytes
    ) -> dict[str, Any]:
        boundary = secrets.token_hex(16)
        quoted = re.sub(r'["\\\r\n]', "_", filename)
        parts = [(f'name="{name}"', text.encode(errors="replace")) for name, text in fields.items()]
        parts.append((f'name="file"; filename="{quoted}"', content))
        body = b"".join(
            b"--%s\r\nContent-Disposition: form-data; %s\r\n\r\n%s\r\n"
            % (boundary.encode(), label.encode(errors="replace"), data)
            for label, data in parts
        )
        headers = {"Content-Type": f"multipart/form-data; boundary={boundary}"}
        body += f"--{boundary}--\r\n".encode()
        return self._ask(Request(f"{self.url}{_API}{path}", body, headers))

    def download(self, path: str) -> bytes:
        return fetch(Request(f"{self.url}{_API}{path}"), self)

    def _ask(self, request: Request) -> dict[str, Any]:
        data = fetch(request, self)
        with suppress(ValueError, RecursionError):
            if isinstance(answer := json.loads(data), dict):
                return answer
        raise InputError(f"{self.url} does not answer as a Cardhall server does")


class _Redirects(HTTPRedirectHandler):
    """Following a redirect loses a request's body and its token, so only a plain GET does."""

    def redirect_request(self, request: Request, *details: Any) -> Request | None:
        if request.data is None and not request.has_header("Authorization"):
            return super().redirect_request(request, *details)
        address = server_address(details[-1])
        kind = "https" if address.startswith("https:") else "new"
        raise InputError(
            f"{server_address(request.full_url)} redirects to {address}; "
            f"use the {kind} address: cardhall login {address}"
        )


def fetch(request: Request, login: Server | None) -> bytes:
    """The token goes only to the server that gave it, and never along a redirect."""
    url = request.full_url
    if login and not (login.token and url.startswith(f"{login.url}/")):
        login = None
    if login:
        request.add_unredirected_header("Authorization", f"Bearer {login.token}")
    try:
        with build_opener(_Redirects).open(request, timeout=60) as response:
            data = bytearray()
            while piece := response.read(2**20):
                data += piece
                if len(data) > _MAX_ANSWER_GIB * 2**30:
                    raise InputError(f"{url} answers with more than {_MAX_ANSWER_GIB} GiB")
            return bytes(data)
    except InputError:
        raise
    except HTTPError as error:
        cause = error.reason
        with suppress(ValueError, TypeError, KeyError, OSError):
            cause = json.loads(error.read(65536))["message"]
        if error.code == 401 and login:
            cause = f"your token is no longer valid; run: cardhall login {login.url}"
        elif error.code == 401 and not url.endswith("/tokens"):
            cause = f"this needs an account; run: cardhall login {server_address(url)}"
        raise RefusedError(error.code, f"{url} answers {error.code}: {cause}") from None
    except (OSError, ValueError, HTTPException) as error:
        raise InputError(f"cannot reach {url}: {getattr(error, 'reason', error)}") from None


def server_address(text: str) -> str:
    """
    >>> server_address("https://cards.example/games/rummy")
    'https://cards.example'
    """
    if not (found := re.match(r"https?://[\w.:\[\]-]+(?=$|[/?#])", text)):
        raise InputError(f"a server's address looks like http://127.0.0.1:8000, not {text[:80]!r}")
    return found[0]


def chosen_server(url: str | None = None) -> Server:
    """The one named here or in CARDHALL_URL, or else the one signed in to."""
    login = stored_login()
    if not (url := url or os.environ.get("CARDHALL_URL") or (login and login.url)):
        raise InputError("no server is named, and you are not signed in; run: cardhall login URL")
    address, token = server_address(url), os.environ.get("CARDHALL_TOKEN", "").strip()
    if not re.fullmatch(r"[!-~]*", token):
        raise InputError("CARDHALL_TOKEN holds characters that no token has")
    return Server(address, token or (login.token if login and login.url == address else None))


def _login_file() -> Path:
    folder = os.environ.get("XDG_CONFIG_HOME") or os.environ.get("APPDATA")
    return Path(folder or os.path.expanduser("~/.config"), "cardhall", "login.json")


def stored_login() -> Server | None:
    """None also if the file is damaged, which logging in again mends."""
    try:
        stored = json.loads(_login_file().read_bytes())
        return Server(server_address(stored["url"]), str(stored["token"]))
    except (OSError, ValueError, TypeError, KeyError, InputError):
        return None


def store_login(server: Server) -> Path:
    path = _login_file()
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        # A temporary file is its owner's alone from its first moment, whatever the umask.
        with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as file:
            json.dump(server._asdict(), file)
        os.replace(file.name, path)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    return path
