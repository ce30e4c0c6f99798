"""Tables of choices between forms, which variant sets and grammars both read."""
