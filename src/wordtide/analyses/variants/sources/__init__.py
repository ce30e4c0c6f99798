"""From a corpus's hits or a user's table to one kind of observations."""
