"""Options and limits as people type them: NAME=VALUE."""

from collections.abc import Iterable

from referee.errors import InputError


def pairs_in(words: Iterable[str]) -> dict[str, str]:
    """
    >>> pairs_in(["ranks=9"])
    {'ranks': '9'}
    """
    pairs = [word.partition("=") for word in words]
    for name, equals, _ in pairs:
        if not equals:
            raise InputError(f"an option or a limit takes NAME=VALUE, not {name[:40]!r}")
    return {name.strip(): value for name, _, value in pairs}


def numbers_in(words: Iterable[str]) -> dict[str, float]:
    numbers = {}
    for name, text in pairs_in(words).items():
        try:
            numbers[name] = float(text)
        except ValueError:
            raise InputError(f"the limit {name[:40]} must be a number, not {text[:40]!r}") from None
    return numbers
