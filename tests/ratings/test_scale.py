"""The axis of a chart of ratings."""

from hypothesis import given
from hypothesis import strategies as st

from api.bots.schemas import Rated
from api.ratings.scale import Scale


@given(st.lists(st.tuples(st.floats(-3000, 6000), st.floats(0, 2000)), min_size=1, max_size=5))
def test_an_axis_holds_every_rating_and_a_few_ticks(intervals):
    rated = [Rated.model_construct(elo=e, low=e - off, high=e + off) for e, off in intervals]
    scale = Scale.covering(rated)
    assert 2 <= len(scale.ticks) <= 7
    assert all(scale.low <= tick <= scale.high for tick in scale.ticks)
    for each in rated:
        assert 0 <= scale.at(each.low) <= scale.at(each.elo) <= scale.at(each.high) <= 100
        assert 0 < scale.at(each.elo) < 100


def test_a_ranking_leaves_out_only_a_bot_that_is_far_below():
    def lowest(*elos):
        return Scale.for_ranking([Rated.model_construct(elo=e, low=e, high=e) for e in elos]).low

    assert (lowest(1700, 1500, 400), lowest(1700, 1500, 1400), lowest(1500, 400)) == (
        1490,
        1390,
        390,
    )
