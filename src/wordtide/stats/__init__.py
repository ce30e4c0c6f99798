"""Statistics that more than one analysis uses. Arrays in, arrays out."""
