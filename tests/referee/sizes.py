"""Runs a property test twice: briefly in `make test`, and at length in `make test-all`."""

import pytest


def short_and_long(name, short, long):
    return pytest.mark.parametrize(name, [short, pytest.param(long, marks=pytest.mark.slow)])


def slow_unless(quick, *values, **details):
    """A test's parameters, marked `slow` unless `quick`."""
    return pytest.param(*values, marks=() if quick else pytest.mark.slow, **details)
