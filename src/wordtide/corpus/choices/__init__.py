"""Tables of choices between forms, which variant sets, grammars and models all read."""
