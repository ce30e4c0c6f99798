"""The counted corpus, kept open for many questions."""
