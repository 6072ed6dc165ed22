"""Elo ratings as a Bradley–Terry fit, with intervals that treat the deal as the unit.

`fit` and `llr` are public. The other names serve the rest of Cardhall and may change.
Each submodule gives the derivation of its part.
"""

from ladder.ratings._evidence import Tally as Tally
from ladder.ratings._fit import DEFAULT_PRIOR as DEFAULT_PRIOR
from ladder.ratings._fit import fit
from ladder.ratings._fit import fit_tallies as fit_tallies
from ladder.ratings._llr import llr
from ladder.ratings._ranks import Rank as Rank
from ladder.ratings._ranks import rank_ranges as rank_ranges
from ladder.ratings._scale import ANCHOR_ELO as ANCHOR_ELO
from ladder.ratings._scale import ELO_PER_LOGIT as ELO_PER_LOGIT
from ladder.ratings._scale import MAX_ERROR as MAX_ERROR
from ladder.ratings._scale import Z95 as Z95
from ladder.ratings._scale import Floats as Floats
from ladder.ratings._scale import Rating as Rating

__all__ = ["fit", "llr"]
