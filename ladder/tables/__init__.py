"""Tables for people. Nothing here runs a bot: `worker.queue.tables` does."""
