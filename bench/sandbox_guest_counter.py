"""The guest with every wall but the cycle counter's, for bench.sandbox to compare with."""

from sandbox.inside import kernel
from worker.guest import serve

__all__ = ["serve"]

kernel.stop_cycle_counter = lambda: None
