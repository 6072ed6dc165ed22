"""The Flask site: JSON routes and pages. It never runs, compiles or unpacks a bot."""
