"""Python bots. `player` runs in the host, and `guest` in the bot's own process."""
