"""Steps in the shares of variant sets, against planted ones."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from wordtide.analyses.events.shares import share_steps, split_of_set
from wordtide.files.dates import read_date


@pytest.mark.parametrize("odds", [1 / 3, 1, 3])
def test_adjusting_neither_flattens_nor_swells_a_step_in_a_share_near_the_whole(odds):
    """Half of the countries come late, when the new form is common, so their shares over all time are higher."""
    year, country = np.repeat(np.arange(1950, 2010), 30), np.tile(np.arange(30), 60)
    year, country = (each[(country < 15) | (year >= 1985)] for each in (year, country))
    new = np.random.default_rng(0).binomial(100, expit((year - 1970) / 10 + np.log(odds) * (year >= 2000)))
    rows = pd.DataFrame({"time": year, "period": year.astype(str), "cluster": country, "stratum": country})
    observations = pd.concat([rows.assign(form="a", count=100 - new), rows.assign(form="b", count=new)])
    (step,) = share_steps(*split_of_set("v", observations, read_date("2000")[0])).itertuples()
    assert step.fold == pytest.approx(odds, rel=0.15)
    assert step.low < odds < step.high
    assert (step.p < 0.05) == (odds != 1)
