"""Elo ratings as a Bradley–Terry fit, with intervals that treat the deal as the unit.

Each submodule gives the derivation of its part. This package needs NumPy, and SciPy for
large ladders.
"""

from referee.stats._average import covariance_from_average as covariance_from_average
from referee.stats._evidence import Tally as Tally
from referee.stats._evidence import TallyColumns as TallyColumns
from referee.stats._fit import DEFAULT_PRIOR as DEFAULT_PRIOR
from referee.stats._fit import fit as fit
from referee.stats._fit import fit_tallies as fit_tallies
from referee.stats._llr import llr as llr
from referee.stats._ranks import Rank as Rank
from referee.stats._ranks import rank_ranges as rank_ranges
from referee.stats._scale import ANCHOR_ELO as ANCHOR_ELO
from referee.stats._scale import ELO_PER_LOGIT as ELO_PER_LOGIT
from referee.stats._scale import MAX_ERROR as MAX_ERROR
from referee.stats._scale import Z95 as Z95
from referee.stats._scale import Floats as Floats
from referee.stats._scale import Rating as Rating
from referee.stats._surprises import surprises as surprises
