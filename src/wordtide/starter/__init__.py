"""`wordtide init`."""
