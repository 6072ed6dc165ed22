"""Cardhall, an arena for card-game bots. The `cardhall` command is in `cardhall.cli`."""
