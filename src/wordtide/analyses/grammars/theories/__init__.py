"""The theories of grammar, and how each is fitted to tableaux."""
