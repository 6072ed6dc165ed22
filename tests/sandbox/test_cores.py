"""A host gives way to its children during a block, and is scheduled as before afterwards."""

import errno
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from sandbox.host.cores import children_first


def scheduling():
    return os.sched_getscheduler(0), os.nice(0)


def scheduling_around_a_failed_block(policy, niceness):
    """In a thread of its own, since niceness cannot be taken back."""

    def watch():
        os.sched_setscheduler(0, policy, os.sched_param(0))
        os.nice(niceness)
        seen = [scheduling()]
        with suppress(KeyError), children_first():
            seen.append(scheduling())
            raise KeyError
        return [*seen, scheduling()]

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(watch).result()


@pytest.mark.parametrize("niceness", [0, 5])
def test_the_host_keeps_its_niceness_and_gets_its_policy_back(niceness):
    before, during, after = scheduling_around_a_failed_block(os.SCHED_OTHER, niceness)
    assert during == (os.SCHED_BATCH, before[1])
    assert after == before


@pytest.mark.parametrize("policy", [os.SCHED_IDLE, os.SCHED_BATCH])
def test_a_policy_that_the_operator_chose_stands(policy):
    before, during, after = scheduling_around_a_failed_block(policy, 0)
    assert before == during == after
    assert during[0] == policy


def test_a_system_that_does_not_tell_the_policy_plays_all_the_same(monkeypatch):
    def refuse(pid):
        raise OSError(errno.ENOSYS, "Function not implemented")

    real, before = os.sched_getscheduler, os.sched_getscheduler(0)
    monkeypatch.setattr(os, "sched_getscheduler", refuse)
    with children_first():
        assert real(0) == before
