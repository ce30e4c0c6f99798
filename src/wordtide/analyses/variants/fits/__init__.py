"""The questions that are asked of a variant set."""
