"""Every token of the corpus as integers, and queries on them."""
