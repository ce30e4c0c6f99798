"""Whether a word changed. `tests` gathers the four questions:

trend    Does it rise or fall for good? Both `clusters` and `periods` must say so.
mix      Does that hold within each kind of text?
change   Did its rate differ at all, by the sources' `votes`?
steady   Or is a difference that would matter ruled out?
"""
