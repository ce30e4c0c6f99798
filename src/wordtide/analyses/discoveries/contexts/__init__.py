"""The one task that reads the text for replacements and usage, and the sample of contexts that both compare."""
