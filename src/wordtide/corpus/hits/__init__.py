"""Hits that a user checks and codes: their ids, the table that lists them, and reading an edited copy of it."""
