"""The corpus itself, as a section of its own."""
