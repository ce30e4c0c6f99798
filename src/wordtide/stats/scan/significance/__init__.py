"""Whether a word has a trend: the default test, which gives `p`."""
