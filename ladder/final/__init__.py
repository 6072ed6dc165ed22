"""A contest's final, from its schedule to its audit. Needs no database, server or sandbox."""
