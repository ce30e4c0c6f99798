"""A formula: from its text (syntax), to what it asks for (terms), to columns of numbers (design)."""
