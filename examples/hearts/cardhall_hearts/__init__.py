"""Hearts. Bots import the helpers of rules.py from `referee.games.hearts`."""
