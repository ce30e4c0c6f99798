"""Logistic regression for a choice between two forms.

cells ─▶ fitting, by statsmodels or, with random effects, by mixed ─▶ dependence
"""
