"""A client of a server's JSON routes, from the standard library alone."""

import json
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from cli.records import check_writable
from ladder.unpack import safe_filename
from referee.errors import InputError

_PATIENCE_SECONDS = 60


class Server:
    def __init__(self, url: str, token: str) -> None:
        if not re.match("https?://", url):
            raise InputError(f"a server's address starts with http:// or https://, unlike {url!r}")
        self.url, self._token = url.rstrip("/"), token.strip()
        if not re.fullmatch(r"[!-~]*", self._token):
            raise InputError("the token holds characters that no token has")

    def get(self, path: str) -> Any:
        return self._json(path)

    def post(self, path: str, body: object) -> Any:
        return self._json(path, json.dumps(body).encode(), "application/json")

    def upload(self, path: str, file: Path) -> Any:
        try:
            content = file.read_bytes()
        except IsADirectoryError:
            raise InputError(f"{file} is a folder; zip it, and send the zip") from None
        except OSError as error:
            raise InputError(f"cannot read {file}: {error.strerror}") from None
        mark, name = secrets.token_hex(16), safe_filename(file.name).replace('"', "%22")
        head = f'--{mark}\r\nContent-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n'
        body = head.encode() + content + f"\r\n--{mark}--\r\n".encode()
        return self._json(path, body, f"multipart/form-data; boundary={mark}")

    def download(self, path: str, target: Path) -> None:
        check_writable(target)
        with self._open(path) as response, target.open("wb") as file:
            shutil.copyfileobj(response, file)

    def _json(self, path: str, body: bytes | None = None, kind: str = "") -> Any:
        with self._open(path, body, kind) as response:
            answer = response.read()
        try:
            return json.loads(answer)
        except ValueError:
            raise InputError(f"{self.url} does not answer as a Cardhall server does") from None

    @contextmanager
    def _open(self, path: str, body: bytes | None = None, kind: str = "") -> Iterator[Any]:
        try:
            request = Request(
                f"{self.url}/api/v1{path}", body, {"Content-Type": kind} if kind else {}
            )
            if self._token:
                # A redirect must not carry the token to another host.
                request.add_unredirected_header("Authorization", f"Bearer {self._token}")
            with urlopen(request, timeout=_PATIENCE_SECONDS) as response:
                yield response
        except HTTPError as error:
            cause = f"{self.url} answers {error.code} {error.reason}"
            with suppress(ValueError, TypeError, KeyError, OSError):
                cause = json.loads(error.read(8192))["message"]
            if error.code == 401 and not self._token:
                cause = "this needs an account; set CARDHALL_TOKEN to your token"
            raise InputError(cause) from None
        except (OSError, ValueError, HTTPException) as error:
            cause = str(getattr(error, "reason", error))
            raise InputError(f"the exchange with {self.url} failed: {cause}") from None
