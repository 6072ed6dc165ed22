"""The limit on open files, whose usual 1,024 is too few for connections or for loaded bots."""

import resource

_WANTED = 65_536


def raise_open_file_limit() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, _WANTED)), hard))
