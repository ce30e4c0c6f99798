"""What bears on all the findings of a set, a grammar or a model, and so must stand with the first."""

from dataclasses import replace
from pathlib import Path

from wordtide.config.choices import ChoiceTableSettings, PredictedChoiceSettings
from wordtide.corpus.choices.table import LOST_CLASS
from wordtide.files.where import described
from wordtide.phrasing import in_full, quoted
from wordtide.section import GRAVE, Finding


def limited(findings: list[Finding], settings: ChoiceTableSettings) -> list[Finding]:
    """With any `where` and `recode` in the first finding, and `where` in every headline, which is read alone."""
    if not findings:
        return findings
    said = _recodings(settings)
    if settings.where:
        only = f"only for {described(settings.where)}"
        said.insert(0, f"This is {only}.")
        findings = [
            replace(
                each, headline=each.headline and replace(each.headline, text=f"{each.headline.text} ({only})")
            )
            for each in findings
        ]
    first, *rest = findings
    return [replace(first, text=" ".join([first.text, *said])), *rest]


def selection(settings: ChoiceTableSettings) -> list[str]:
    """`where` and `recode`, as sentences for a paper."""
    return [f"It was limited to {described(settings.where)}."] * bool(settings.where) + _recodings(settings)


def fitted_to(subject: str, settings: PredictedChoiceSettings, file: str | None) -> str:
    """The scope of a grammar or a model: its `file` or its variant set, and what was done to the tokens."""
    source = Path(file).name if file else f"the hits of the set {quoted(settings.variants or '')}"
    return " ".join([f"{subject} was fitted to {source}.", *selection(settings)])


def _recodings(settings: ChoiceTableSettings) -> list[str]:
    return [
        f"In {column}, {in_full(f'{quoted(old)} was counted as {quoted(new)}' for old, new in merged.items())}."
        for column, merged in settings.recode.items()
        if merged
    ]


def noted(note: str) -> Finding:
    """A note on how the tokens were read. The loss of a whole kind of them changes what every finding is of."""
    return Finding("caution", note, gravity=GRAVE * (LOST_CLASS in note))


def qualified(findings: list[Finding], proviso: str) -> list[Finding]:
    """With a `proviso` that bears on them all at the end of the first, and as the caution of its headline."""
    if not (proviso and findings):
        return findings
    first, *rest = findings
    headline = first.headline and replace(first.headline, caution=proviso)
    return [replace(first, text=f"{first.text} {proviso}", headline=headline), *rest]
