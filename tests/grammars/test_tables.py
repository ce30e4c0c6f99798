"""Grammars of users' tables and of variant sets, against statsmodels and simulations."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.special import chdtrc, expit, logit
from statsmodels.genmod.families import Binomial

from wordtide.analyses.grammars.section import read_dataset
from wordtide.analyses.grammars.settings import GrammarSettings
from wordtide.analyses.grammars.theories.inference import weight_errors
from wordtide.analyses.grammars.theories.maxent import fit_maxent
from wordtide.errors import UserError
from wordtide.figures.render import as_bytes, as_figure

ENTRY = {"outcome": "y", "baseline": ["year", "style"], "perturbers": "context"}


def tokens(seed=0, n=1500, steeper=0.0, speaker_sd=0.0):
    generator = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "year": generator.integers(190, 200, n) * 10,
            "style": generator.choice(["casual", "None"], n),
            "context": generator.choice(list("abc"), n),
            "speaker": generator.integers(0, 30, n),
        }
    )
    baseline = 0.03 * (frame.year - 1945) + 0.6 * (frame["style"] == "None")
    log_odds = baseline * (1 + steeper * (frame.context == "c")) + frame.context.map(
        {"a": -1, "b": 0, "c": 0.7}
    )
    log_odds += generator.normal(0, speaker_sd, 30)[frame.speaker]
    return frame.assign(y=(generator.random(n) < expit(log_odds)).astype(int))


@pytest.fixture(scope="module")
def plain(grammar, write):
    return grammar(table=write(tokens()), **ENTRY)


def row(section, hypothesis):
    return section.table("tests").set_index("hypothesis").loc[hypothesis]


def test_weights_intervals_and_tests_match_statsmodels(plain, weights):
    frame = tokens().assign(none=lambda f: 1 * (f["style"] == "None"))
    oracle = smf.logit("y ~ year + none + context", frame).fit(disp=0)
    names = ["Intercept", "year", "none", "context[T.b]", "context[T.c]"]
    found, model = weights(plain), plain.table("models").iloc[0]
    assert found.index.tolist() == ["(Intercept)", "year", "style=None", "context=b", "context=c"]
    assert found.weight.tolist() == pytest.approx(oracle.params[names].tolist(), rel=1e-7)
    assert found[["low", "high"]].to_numpy() == pytest.approx(
        oracle.conf_int().loc[names].to_numpy(), rel=1e-6
    )
    assert [model.loglik, model.aic, model.bic] == pytest.approx([oracle.llf, oracle.aic, oracle.bic])

    def ratio(formula):
        return 2 * (oracle.llf - smf.logit(formula, frame).fit(disp=0).llf)

    assert found.chi2["year"] == pytest.approx(ratio("y ~ none + context"))
    assert row(plain, "no effect of context").chi2 == pytest.approx(ratio("y ~ year + none"))
    frame = frame.assign(b=1 * (frame.context == "b"), c=1 * (frame.context == "c"))
    assert found.chi2["(Intercept)"] == pytest.approx(ratio("y ~ 0 + year + none + b + c"))


def test_each_types_harmonies_add_up_to_its_log_odds(plain, weights):
    types, weight = plain.table("types"), weights(plain).weight
    assert types.total.sum() == 1500
    assert (types.baseline_harmony + types.perturber_harmony).tolist() == pytest.approx(
        logit(types.predicted).tolist()
    )
    shifts = types.groupby("perturber").perturber_harmony.mean()
    assert shifts.tolist() == pytest.approx([0, weight["context=b"], weight["context=c"]])
    assert plain.table("models").r[0] == pytest.approx(types.observed.corr(types.predicted))


def test_late_noise_on_a_table_is_a_probit(plain):
    oracle = smf.probit("y ~ year + style + context", tokens()).fit(disp=0)
    assert plain.table("models").set_index("model").loglik["late_noise_hg"] == pytest.approx(
        oracle.llf, abs=1e-4
    )


def test_the_order_of_forms_does_not_change_any_theorys_fit(plain, grammar, write):
    turned = grammar(table=write(tokens()), forms=["1", "0"], **ENTRY)
    assert turned.table("models").loglik.tolist() == pytest.approx(
        plain.table("models").loglik.tolist(), abs=0.01
    )
    assert plain.table("models").parameters.tolist() == [5] * 4


def test_unequal_slopes_are_found_only_where_they_were_planted(plain, grammar, write, said):
    assert row(plain, "the sigmoids share a slope").p > 0.05
    assert "do not share a slope" in said(grammar(table=write(tokens(steeper=1.5)), **ENTRY))


def test_types_that_scatter_do_not_pass_for_unequal_slopes(grammar, write, said):
    frame, generator = tokens(n=6000), np.random.default_rng(0)
    own = generator.normal(0, 0.7, 60)[frame.groupby(["year", "style", "context"]).ngroup()]
    frame["y"] = 1 * (generator.random(len(frame)) < expit(0.03 * (frame.year - 1945) + own))
    section = grammar(table=write(frame), **ENTRY)
    slopes = row(section, "the sigmoids share a slope")
    assert chdtrc(slopes.df, slopes.chi2) < 0.05 < slopes.p
    assert "after allowing for the extra scatter" in said(section)


def test_a_predictor_that_the_scatter_of_types_could_explain_is_named(grammar, write, said):
    frame, generator = tokens(n=6000), np.random.default_rng(0)
    own = generator.normal(0, 0.7, 60)[frame.groupby(["year", "style", "context"]).ngroup()]
    own += 0.3 * frame["style"].factorize()[0] - pd.Series(own).groupby(frame["style"]).transform("mean")
    frame["y"] = 1 * (generator.random(len(frame)) < expit(0.03 * (frame.year - 1945) + own))
    text = said(grammar(table=write(frame), **ENTRY))
    doubted = text.partition("it would be unclear whether the choice depends on ")[2].split(".")[0]
    assert "style" in doubted and "year" not in doubted, text


def test_the_scatter_of_a_few_full_types_casts_no_doubt_on_what_the_rest_show(grammar, write, said):
    generator = np.random.default_rng(0)
    kind = np.r_[np.repeat(np.arange(12), 100), np.arange(12, 1500)]
    frame = pd.DataFrame({"size": generator.normal(size=1500).round(4)[kind], "style": kind % 2})
    own = np.where(kind < 12, np.resize([1.2, 1.2, -1.2, -1.2], 1500)[kind], 0)
    frame["y"] = 1 * (generator.random(len(kind)) < expit(0.5 * frame["style"] + frame["size"] + own))
    types = frame.groupby(["size", "style"]).y.agg(yes="sum", n="size").reset_index().eval("no = n - yes")
    fit = smf.glm("yes + no ~ size + style", types, family=Binomial()).fit()
    assert fit.tvalues["style"] ** 2 / (fit.pearson_chi2 / fit.df_resid) > 5
    text = said(grammar(table=write(frame), outcome="y", baseline=["size", "style"]))
    assert "times as much as chance allows" in text and "it would be unclear" not in text


def test_the_control_finds_nothing_and_follows_the_seed(plain, grammar, write):
    control = plain.table("control").set_index("constraint").drop("(Intercept)")
    assert (control.randomised.abs() < control.real.abs() / 2).all()
    again, other = (grammar(table=write(tokens()), seed=seed, **ENTRY) for seed in (0, 1))
    assert all(a.frame.equals(b.frame) for a, b in zip(plain.tables, again.tables, strict=True))
    assert not other.table("control").equals(plain.table("control"))


def test_counts_and_proportions_give_the_tokens_weights(plain, grammar, write, weights):
    counts = pd.crosstab([tokens().year, tokens()["style"], tokens().context], tokens().y).add_prefix("n")
    entry = {"baseline": ENTRY["baseline"], "perturbers": "context"}
    counted = grammar(table=write(counts.reset_index()), counts=["n0", "n1"], **entry)
    assert weights(counted).weight.tolist() == pytest.approx(weights(plain).weight.tolist())

    shares = pd.DataFrame({"x": [0, 1, 2], "rate": 100 * expit([-1, 0.5, 2])})
    section = grammar(table=write(shares), proportions="rate", baseline="x")
    assert weights(section).weight.tolist() == pytest.approx([-1, 1.5])
    assert weights(section)[["low", "p"]].isna().all(axis=None)
    assert section.table("models").aic.isna().all()
    assert "tests" not in [table.name for table in section.tables]


def test_a_knockout_is_inviolable_and_flat_even_as_the_first_level(grammar, write, weights):
    frame = tokens().assign(y=lambda f: f.y * (f.context != "a"))
    section = grammar(table=write(frame), **ENTRY)
    rest = weights(grammar(table=write(frame[frame.context != "a"]), **ENTRY)).weight
    assert weights(section).loc["context=a", ["weight", "status"]].tolist() == [-np.inf, "inviolable"]
    assert weights(section).weight[rest.index].tolist() == pytest.approx(rest.tolist())
    assert section.table("factor_weights").set_index("level").weight["a"] == 0
    curves = [line.get_ydata() for line in as_figure(section.charts[0]).axes[0].lines]
    assert [bool(curve.any()) for curve in curves] == [True, True, False]


def test_the_wug_plot_has_one_sigmoid_shifted_for_each_context(plain, weights):
    axes = as_figure(plain.charts[0]).axes[0]
    shifts = np.array([logit(line.get_ydata()) - line.get_xdata() for line in axes.lines])
    expected = [*weights(plain).weight[["context=c", "context=b"]], 0]
    assert shifts == pytest.approx(np.tile(expected, (shifts.shape[1], 1)).T, abs=1e-6)
    assert sum(len(points.get_offsets()) for points in axes.collections) == 60
    assert all(as_bytes(as_figure(chart), "svg").count(b"context") == 1 for chart in plain.charts)


def test_a_repeated_column_is_named(grammar, write, said):
    section = grammar(table=write(tokens().eval("age = 2000 - year")), outcome="y", baseline=["year", "age"])
    assert "cannot tell apart year and age" in said(section)
    assert section.table("models").parameters[0] == 2


def test_clustered_intervals_cover_where_plain_ones_do_not(write):
    covered = []
    for seed in range(100):
        frame = tokens(seed, 900, speaker_sd=1).assign(sex=lambda f: f.speaker % 2)
        data = read_dataset(
            GrammarSettings(table=str(write(frame)), outcome="y", baseline="sex", cluster="speaker")
        )
        fit = fit_maxent(data.tableaux, signed=True)
        margins = [weight_errors(data.tableaux, fit, c).margins(np.eye(2))[1] for c in (None, data.clusters)]
        covered.append(abs(fit.weights[1]) < margins)
    independent, clustered = np.mean(covered, axis=0)
    assert independent < 0.8
    assert clustered >= 0.9


def test_a_level_within_one_cluster_gets_no_interval(grammar, write, weights):
    frame = tokens().assign(town=lambda f: np.where(f.speaker == 0, "small", "big"))
    found = weights(grammar(table=write(frame), outcome="y", baseline=["style", "town"], cluster="speaker"))
    assert found.low.isna().tolist() == [False, False, True]
    assert "single cluster" in found.status["town=small"]


def test_a_few_scattered_rows_of_counts_widen_intervals_as_quasi_likelihood_does(grammar, write, weights):
    from statsmodels.api import families

    frame = pd.DataFrame({"x": range(6), "old": [900, 500, 800, 300, 500, 100]}).eval("new = 1000 - old")
    oracle = smf.glm("new + old ~ x", frame, family=families.Binomial()).fit()
    found = weights(grammar(table=write(frame), counts=["old", "new"], baseline="x")).loc["x"]
    assert found.high - found.weight == pytest.approx(
        2.776445 * oracle.bse["x"] * np.sqrt(oracle.pearson_chi2 / 4)
    )


@pytest.fixture
def hits():
    frame = tokens()
    return pd.DataFrame(
        {
            "time": frame.year * 1.0,
            "period": frame.year.astype(str),
            "form": pd.Categorical.from_codes(frame.y, ["shall", "will"]),
            "context": pd.Categorical(frame.context, ["c", "b", "a"]),
            "item": "",
            "cluster": [f"text {at // 10}" for at in frame.index],
            "stratum": "",
            "count": 1,
            "genre": frame["style"],
        }
    )


def test_a_variant_set_has_time_as_baseline_and_contexts_as_perturber(grammar, hits, weights, plain):
    roles = weights(grammar(hits, variants="future")).role.to_dict()
    assert list(roles) == ["(Intercept)", "time", "context=b", "context=a"]
    assert list(roles.values()) == ["baseline", "baseline", "perturber", "perturber"]
    section = grammar(hits, variants="future", baseline=["time", "Genre"])
    assert weights(section).weight["time"] == pytest.approx(weights(plain).weight["year"])


def test_hits_outside_every_context_are_a_series_of_their_own(grammar, hits):
    types = grammar(
        hits.assign(context=hits.context.cat.rename_categories({"a": ""})), variants="future"
    ).table("types")
    assert (set(types.perturber), types.total.sum()) == ({"b", "c", "(no context)"}, 1500)


def test_a_shifting_mix_of_items_does_not_pass_for_change(grammar, hits, weights):
    generator = np.random.default_rng(0)
    late = generator.random(1500) < (hits.time - 1900) / 90
    form = pd.Categorical.from_codes(1 * (generator.random(1500) < 0.2 + 0.6 * late), ["ed", "t"])
    hits = hits.assign(form=form, item=np.where(late, "burn", "spell"))
    assert weights(grammar(hits, variants="past")).p["time"] > 0.05
    assert weights(grammar(hits, variants="past", baseline="time")).p["time"] < 0.001


def test_hits_can_be_chosen_and_recoded(grammar, hits, weights):
    entry = {"where": {"genre": "casual"}, "recode": {"context": {"a": "b"}}, "forms": ["will", "shall"]}
    section = grammar(hits, variants="future", **entry)
    assert section.table("types").total.sum() == (hits.genre == "casual").sum()
    assert weights(section).index.tolist() == ["(Intercept)", "time", "context=b"]
    assert weights(section).weight["time"] < 0
    with pytest.raises(UserError, match="Did you mean 'genre'"):
        grammar(hits, variants="future", baseline="gendre")


@pytest.mark.parametrize("kept", ["form == 'will'", "count == 0"])
def test_a_variant_set_with_no_choice_is_too_little_data(grammar, hits, kept):
    section = grammar(hits.query(kept), variants="future")
    assert [finding.verdict for finding in section.findings] == ["too little data"]
    assert section.table("weights").empty
