import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import false_discovery_control

from wordtide.figures.render import as_figure


@pytest.fixture(scope="module")
def verbs(analyse):
    """Eleven verbs move to the new form, one never does, and one very frequent verb moves away from it."""
    item = np.arange(13).repeat(10)
    time = np.tile(np.arange(1800, 2000, 20), 13)
    tokens = np.where(item == 0, 20_000, 60)
    share = expit(np.where(item == 0, -0.02, 0.03) * (time - 1860 - 5 * item)) * (item != 12)
    new = np.random.default_rng(0).binomial(tokens, share)
    return analyse(time, {"ed": tokens - new, "t": new}, item=[f"verb{number}" for number in item])


def test_a_frequent_item_does_not_decide_the_pooled_curve(verbs, row):
    assert row(verbs, "estimates", model="logistic", parameter="slope").estimate < 0
    assert 0.015 < row(verbs, "estimates", model="pooled_logistic", parameter="slope").estimate < 0.03
    (headline,) = [finding for finding in verbs.findings if finding.headline]
    assert headline.text.startswith(
        "Set “set”: in a typical item, the standardised share of “t” beside “ed” rises"
    )


def test_each_item_has_its_fit_and_q(verbs, row):
    items = verbs.table("items")
    assert items["item"][0] == "verb0" and items.slope[0] == pytest.approx(-0.02, abs=0.001)
    assert row(verbs, "items", item="verb5").midpoint == pytest.approx(1885, abs=10)
    assert row(verbs, "items", item="verb12").status == "one attested form"
    tested = items.dropna(subset="p")
    assert len(tested) == 12 and tested.q.to_numpy() == pytest.approx(false_discovery_control(tested.p))


def test_each_item_has_a_panel(verbs):
    (chart,) = [chart for chart in verbs.charts if chart.name == "items"]
    assert [axes.get_title("left") for axes in as_figure(chart).axes] == verbs.table("items")["item"].tolist()
