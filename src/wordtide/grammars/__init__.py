"""Constraint grammars fitted to a choice between forms."""
