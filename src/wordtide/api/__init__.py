"""wordtide in Python: for notebooks, and behind `wordtide search`."""
