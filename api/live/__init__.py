"""Tells open pages that something has changed, by server-sent events. The page then looks."""
