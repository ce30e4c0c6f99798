"""Logistic regressions from a formula.

formula/ and data ─▶ model ─▶ tests, shares ─▶ section, with its tables, wording and charts
"""
