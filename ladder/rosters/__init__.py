"""A course's list of students: reading it, applying it, and the links that claim places."""
