"""Users, their passwords and tokens, and the limits on how fast they may act."""
