"""A study on disk: its plan, its files, its provenance and its archive."""
