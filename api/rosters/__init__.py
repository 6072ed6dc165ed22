"""A contest's entrants as its staff see them, its roster, and the links that claim places."""
