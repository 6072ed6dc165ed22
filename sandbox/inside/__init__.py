"""The code that runs in a template and in its children."""
