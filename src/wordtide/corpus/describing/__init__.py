"""Documents' metadata: from their paths, and from a table."""
