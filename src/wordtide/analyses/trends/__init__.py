"""The trend of every word and term, in words and figures. `overview/` describes the corpus itself."""
