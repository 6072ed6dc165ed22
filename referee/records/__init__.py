"""A match's record: writing it, checking it, and replaying it."""
