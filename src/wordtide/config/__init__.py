"""A study's settings: their schema, and loading them from YAML."""
