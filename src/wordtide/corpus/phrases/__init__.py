"""Phrases: `text` gives the words to look in, `runs` their frequent runs, `choice` the phrases, `store` the counts."""
