"""wordtide shows how language changes over time."""
