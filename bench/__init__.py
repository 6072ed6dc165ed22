"""Measurements of speed, memory and strength. Run one as `python -m bench.NAME`."""
