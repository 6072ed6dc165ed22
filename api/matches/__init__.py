"""The routes and pages of matches, and the replay viewer as a file."""
