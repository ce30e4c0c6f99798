"""Change in the choice between competing forms.

    sources/ ─▶ variant_set ─▶ fits/ ─▶ results ─▶ section, with its wording, charts and methods

The curves themselves are fitted in `wordtide.stats`.
"""
