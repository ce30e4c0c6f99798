"""From tokens or a file of tableaux to a dataset."""
