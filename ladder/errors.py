"""Refusals that a caller may want to tell apart. A plain InputError means "not valid"."""

from referee.errors import InputError


class NotFoundError(InputError):
    pass


class ConflictError(InputError):
    """Valid in itself, but not as things now stand."""


class TooLargeError(InputError):
    pass


class NotSignedInError(InputError):
    pass


class NotYoursError(InputError):
    pass


class TooManyError(InputError):
    def __init__(self, message: str, wait_seconds: int) -> None:
        super().__init__(message)
        self.wait_seconds = wait_seconds
