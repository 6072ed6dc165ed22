"""Small pieces of wording that error messages share."""

import reprlib


class _Brief(reprlib.Repr):
    def repr_int(self, number: int, level: int) -> str:
        # Python refuses to print a number of thousands of digits.
        return "a huge number" if number.bit_length() > 2000 else super().repr_int(number, level)


_brief = _Brief()
_brief.maxlist = _brief.maxtuple = 30
_brief.maxlevel = 4
_brief.maxstring = _brief.maxother = 60
_LONGEST = 600


def brief(value: object) -> str:
    """`repr`, cut to a size that suits a message, whatever a bot sent.

    >>> len(brief([["card"] * 1000] * 1000)) < 700
    True
    """
    text = _brief.repr(value)
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}..."


def count(number: int, noun: str) -> str:
    """
    >>> count(1, "deal"), count(1200, "deal")
    ('1 deal', '1,200 deals')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def rough_duration(seconds: float) -> str:
    """
    >>> [rough_duration(seconds) for seconds in (2, 43, 200, 80_000)]
    ['a few seconds', 'about 45 seconds', 'about 3 minutes', 'about 22 hours']
    """
    for unit, size in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 1.5 * size:
            return f"about {round(seconds / size):,} {unit}"
    return f"about {5 * round(seconds / 5)} seconds" if seconds > 5 else "a few seconds"
