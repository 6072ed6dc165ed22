import tempfile
from pathlib import Path

import pytest


@pytest.fixture
def open_folder():
    """Open to every user, unlike `tmp_path`, so that only the wall under test can keep one out."""
    with tempfile.TemporaryDirectory(prefix="cardhall-test-") as folder:
        Path(folder).chmod(0o777)
        yield Path(folder)


@pytest.fixture(scope="session", autouse=True)
def _private_cache(tmp_path_factory):
    """`play` and `check` keep the record of a foul in the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def templates():
    from worker.templates import Templates

    with Templates() as started:
        yield started
