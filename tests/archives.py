"""Makes zips for tests."""

import io
import json
import tarfile
import zipfile


def zipped(files, method=zipfile.ZIP_DEFLATED):
    """`files` maps names, or ZipInfo objects, to contents."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def tarred(files, kind=tarfile.REGTYPE):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size, member.type = len(data) * (kind == tarfile.REGTYPE), kind
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def notebook(*cells):
    """A cell that begins with "# " is Markdown."""
    cells = [
        {
            "cell_type": "markdown" if text.startswith("# ") else "code",
            "source": text.splitlines(True),
        }
        for text in cells
    ]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4}, indent=1).encode()
