"""Logistic regression for a choice between two forms.

cells ─▶ fitting, by Newton's method or, with random effects, by mixed ─▶ dependence
"""
