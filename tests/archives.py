"""Makes zips for tests."""

import io
import zipfile


def zipped(files, method=zipfile.ZIP_DEFLATED):
    """`files` maps names, or ZipInfo objects, to contents."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()
