"""Finding words and phrases in the streams."""
