"""Whether a pattern yields more types at one time than at another (Säily and Suomela 2009).

`samples` counts types and hapaxes in samples of equal size, and `reordering` tests their change.
"""
