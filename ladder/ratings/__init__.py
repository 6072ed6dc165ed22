"""The ladders' ratings. `fit` and `llr` are public."""

from referee.stats import fit, llr

__all__ = ["fit", "llr"]
