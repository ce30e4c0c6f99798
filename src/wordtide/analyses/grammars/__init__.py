"""Constraint grammars fitted to a choice between forms.

sources/ ─▶ dataset, of tableaux ─▶ analysis, by theories/ ─▶ section, with its tables, wording and charts
"""
