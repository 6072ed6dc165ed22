"""The work that waits for a worker, and the processes that do it."""
