"""C players. `player` and `builds` run in the host, and `guest` in the player's own process."""
