"""Change in the rate of every word."""
