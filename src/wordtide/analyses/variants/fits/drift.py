"""Selection against drift, and how far the answer depends on the binning."""

from wordtide.analyses.variants.fits.series import ChoiceSeries
from wordtide.analyses.variants.fits.wording import verdict_of
from wordtide.analyses.variants.results import SectionDraft
from wordtide.analyses.variants.variant_set import VariantSet
from wordtide.phrasing import evidence
from wordtide.section import Finding
from wordtide.stats.curves.increments import increment_tests


def add_drift(results: SectionDraft, data: VariantSet, series: ChoiceSeries) -> None:
    """The table of tests and, for a change that goes one way, a finding."""
    if not (series.shape and series.sample.counted) or data.clock.column:  # drift happens in time
        return
    key, tests = series.key, increment_tests(series.sample)
    for test in tests:
        results.add("increments", {"form": key["form"], "against": key["against"], **test._asdict()})
    tests = [test for test in tests if test.p >= 0]
    if not tests or verdict_of(series) != "change" or series.shape.turns or series.shape.name == "irregular":
        return
    usual, rejections = tests[0], sum(test.p < 0.05 for test in tests)
    found = f"{evidence(usual.p)} with {usual.bins} bins"
    if len(tests) > 1:
        found += f"; drift is rejected in {rejections or 'none'} of {len(tests)} binnings"
    choice = f"for {data.said(series.choice.newer)} beside {data.said(series.choice.older)}"
    text = f"{choice}, the frequency increment test "
    if rejections == 0:
        text += f"cannot tell the change from random drift ({found}). The test is weak, so this is no proof of drift."
    elif rejections == len(tests):
        text += f"finds the change steadier than random drift, which suggests selection ({found})."
    else:
        text += f"is undecided between selection and random drift, as its answer depends on the binning ({found})."
    if rejections and usual.normality_p < 0.05:
        text += " The increments are not normal, though the test assumes so."
    if rejections and data.sample.stratified:
        text += " This test does not apply `corpus.adjust`."
    results.findings.append(Finding("result", text))
