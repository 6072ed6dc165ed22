"""The learning environments, and the decisions of recorded games."""
