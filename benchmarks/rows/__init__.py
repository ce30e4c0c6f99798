"""The rows of the table of targets. Each function is given a `Bench`, and yields one row or a few."""
