import numpy as np
import pandas as pd
import pytest

from wordtide.analyses.variants.settings import VariantSettings
from wordtide.corpus.choices.observations import from_table
from wordtide.errors import UserError


@pytest.fixture
def table(tmp_path):
    def table(columns):
        pd.DataFrame(columns).to_csv(tmp_path / "t.csv", index=False)
        return str(tmp_path / "t.csv")

    return table


def test_spans_keep_their_labels_and_contexts_their_order(table):
    path = table({"a": [1500, 1550], "b": [1549, 1599], "type": ["z", "all"], "old": [3, 1], "new": [1, 3]})
    frame, notes = from_table(
        VariantSettings(table=path, time=["a", "b"], counts=["old", "new"], context="type")
    )
    assert frame.period.tolist() == ["1500–1549"] * 2 + ["1550–1599"] * 2
    assert frame.time.unique().tolist() == [1524.5, 1574.5]
    assert frame.context.cat.categories.tolist() == ["z", "all"] and not notes


@pytest.mark.parametrize(
    "cells, times, periods",
    [
        (
            ["1500-1569", "1570 – 1639", "1640s"],
            [1534.5, 1604.5, 1644.5],
            ["1500–1569", "1570–1639", "1640–1649"],
        ),
        (["1850", "c. 1860", "NA"], [1850, 1860], ["1850", "1860"]),
        (["01/07/1850", "31/12/1850"], [1850.5, 1851], ["1850-07-01", "1850-12-31"]),
        (["20-29", "30-39"], [24.5, 34.5], ["20–29", "30–39"]),
    ],
)
def test_time_may_be_dates_or_spans(table, cells, times, periods):
    frame, _ = from_table(
        VariantSettings(table=table({"t": cells, "a": 1, "b": 2}), time="t", counts=["a", "b"])
    )
    assert (
        frame.time[::2].tolist() == pytest.approx(times, abs=0.005) and frame.period[::2].tolist() == periods
    )


@pytest.mark.parametrize(
    "cells, message",
    [
        (["E1", "E2"], "row 2: 'E1' .* `recode`"),
        (["1500-1569", "Total"], "row 3: 'Total'"),
        (["1850.5", "c. 1860"], "row 3: 'c. 1860'"),
        (["01/07/1850", "02/07/1850"], "day or its month first"),
        (["1500-09", "1510-19"], "row 2: '1500-09' .* a month or a span"),
    ],
)
def test_a_doubtful_time_is_refused(table, cells, message):
    with pytest.raises(UserError, match=message):
        from_table(VariantSettings(table=table({"t": cells, "a": 1, "b": 2}), time="t", counts=["a", "b"]))


def test_a_continuous_predictor_is_binned_for_shares_but_not_for_fits(table, analyse_table, row):
    from statsmodels.discrete.discrete_model import Logit

    rng = np.random.default_rng(0)
    rate = rng.uniform(-2, 2, 400).round(4)
    new = rng.random(400) < 1 / (1 + np.exp(-rate))
    section = analyse_table(
        table({"rate": rate, "form": np.where(new, "b", "a")}), time="rate", outcome="form"
    )
    assert section.table("shares").period.unique()[:3].tolist() == ["-2", "-1.8", "-1.6"]
    slope = Logit(new, np.column_stack([np.ones(400), rate])).fit(disp=False).params[1]
    assert row(section, "estimates", model="logistic", parameter="slope").estimate == pytest.approx(slope)
    assert "at rate " in section.findings[0].text and "year" not in section.findings[0].text


def test_tokens_and_their_counts_give_the_same_results(table, analyse_table):
    counts = pd.DataFrame({"year": [1900, 1910, 1920, 1930], "a": [18, 12, 9, 2], "b": [2, 7, 11, 20]})
    of_counts = analyse_table(table(counts), time="year", counts=["a", "b"])
    long = counts.melt("year", var_name="form")
    of_tokens = analyse_table(table(long.loc[long.index.repeat(long.value)]), time="year", outcome="form")
    pd.testing.assert_frame_equal(of_counts.table("estimates"), of_tokens.table("estimates"))


@pytest.mark.parametrize(
    "columns, note",
    [
        ({"year": [1, 1, 2], "a": [3, 4, 5], "b": [1, 1, 1]}, "added together"),
        ({"year": [1, 2, 3], "a": [90, 50, 12], "b": [10, 50, 88]}, "percentages"),
    ],
)
def test_doubtful_counts_are_noted(table, columns, note):
    assert note in from_table(VariantSettings(table=table(columns), time="year", counts=["a", "b"]))[1][0]
