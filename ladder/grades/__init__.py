"""Grades: each entry plays the organiser's baselines, so no grade depends on a classmate."""
