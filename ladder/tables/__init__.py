"""Tables for people. Nothing here runs a bot: `worker.tables` does."""
