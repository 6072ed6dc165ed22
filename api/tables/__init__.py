"""The routes and pages of the tables at which people play."""
