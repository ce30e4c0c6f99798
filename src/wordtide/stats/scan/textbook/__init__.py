"""The usual tests, which take periods to be independent. For comparison with other tools."""
