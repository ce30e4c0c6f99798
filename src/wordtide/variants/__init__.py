"""Change in the choice between competing forms.

    sources/ ─▶ variant_set ─▶ analyses/ ─▶ results ─▶ section, with its wording, charts and methods

The curves themselves are fitted in `wordtide.stats`.
"""
