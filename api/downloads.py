"""Sends bytes as a file to save."""

import io

from flask import Response, send_file


def download(content: bytes, name: str, kind: str = "application/json") -> Response:
    return send_file(io.BytesIO(content), kind, as_attachment=True, download_name=name)
