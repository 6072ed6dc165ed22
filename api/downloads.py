"""Sends bytes as a file to save."""

import io
from collections.abc import Iterator

from flask import Response, send_file


def download(
    content: bytes | Iterator[bytes], name: str, kind: str = "application/json"
) -> Response:
    """Pieces are sent as they come, after the request is over, so they must not use its session."""
    if isinstance(content, bytes):
        return send_file(io.BytesIO(content), kind, as_attachment=True, download_name=name)
    response = Response(content, mimetype=kind, headers={"Cache-Control": "no-cache"})
    response.headers.set("Content-Disposition", "attachment", filename=name)
    return response
