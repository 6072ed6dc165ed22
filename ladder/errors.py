"""Refusals that a caller may want to tell apart. A plain InputError means "not valid"."""

from referee.errors import InputError


class NotFoundError(InputError):
    pass


class ConflictError(InputError):
    """The request is valid, but the current state does not allow it."""


class TooLargeError(InputError):
    pass


class NotSignedInError(InputError):
    pass


class ForbiddenError(InputError):
    pass


class UpstreamError(InputError):
    """The mail server or the sign-on provider failed."""


class TooManyError(InputError):
    def __init__(self, message: str, wait_seconds: int) -> None:
        super().__init__(message)
        self.wait_seconds = wait_seconds
