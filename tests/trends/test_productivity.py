import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

from benchmarks.calibration.productivity import corpus, verdicts
from wordtide import layout
from wordtide.files.output import read_json
from wordtide.stats.scan.productivity.reordering import productivity
from wordtide.stats.scan.productivity.samples import Sources


def test_the_means_are_those_of_samples_really_drawn():
    random = np.random.default_rng(0)
    uses, stretch = random.poisson(3 / np.arange(1, 41), (15, 40)), np.repeat([0, 1], [5, 10])
    uses[5:] *= 2
    samples = Sources(sparse.csr_array(uses), np.full(15, 1000), np.arange(15)).sampled(stretch)
    assert samples.sources == 5 and samples.sizes.tolist() == [uses[:5].sum(), 5000]
    assert samples.found[0, :, 0] == pytest.approx(
        [uses[:5].any(axis=0).sum(), (uses[:5].sum(axis=0) == 1).sum()], abs=1e-5
    )
    taken = uses[5:] * (random.random((4000, 10, 1)) < 0.5)
    drawn = random.binomial(taken, uses[:5].sum() / (uses[5:].sum() / 2)).sum(axis=1)
    expected = [(drawn > 0).sum(axis=1).mean(), (drawn == 1).sum(axis=1).mean()]
    assert samples.found[0, :, 1] == pytest.approx(expected, rel=0.015)


def test_frequency_is_not_taken_for_variety_and_variety_is_found():
    assert (verdicts("No change; the term grows three times as frequent", 5) != "unclear").any(
        axis=1
    ).sum() <= 1
    assert (verdicts("Rare types gain; 10 authors who write throughout", 3)[:, 0] == "rise").all()


def test_a_shift_to_a_richer_genre_is_a_mix_and_a_gain_within_genres_is_a_rise():
    random = np.random.default_rng(0)
    gaining, design = corpus(random, authors="each", flattens=0.5)
    time = design.documents.period / 15
    is_rich = random.random(len(time)) < 0.1 + 0.8 * time
    shares = np.arange(1, 301) ** np.where(is_rich, -0.5, -1.5)[:, None]
    mixed = sparse.csr_array(random.poisson(40 * shares / shares.sum(axis=1, keepdims=True)))
    metadata = design.documents.metadata | {"genre": np.where(is_rich, "verse", "law").tolist()}
    design = replace(design, documents=replace(design.documents, metadata=metadata))
    told = [productivity(uses, design).tests.loc[0, ["verdict", "mix"]].tolist() for uses in (mixed, gaining)]
    assert told == [["mix", "genre"], ["rise", ""]]


def test_too_few_hits_give_no_result():
    uses, design = corpus(np.random.default_rng(0))
    assert productivity(uses[:, 290:], design) is None


def test_the_page_says_what_its_config_gives(workspace, undrawn):
    page = (Path(__file__).parents[2] / "docs" / "productivity.md").read_text(encoding="utf-8")
    study = workspace.perform(re.search(r"```yaml\n(.*?)```", page, re.DOTALL)[1], "trends")
    saved = str(read_json(workspace.results / layout.sections("trends")))
    quotations = re.findall(r"^> (.*)", page, re.MULTILINE)
    assert len(quotations) > 2 and not [quotation for quotation in quotations if quotation not in saved]
    assert "business" not in set(study.table("trends/terms/ness/types")["type"])
    for figure in re.findall(r"`results/(\S+\.svg)`", page):
        assert (workspace.results / figure).exists()
