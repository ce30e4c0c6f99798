"""Change in the rate of every word.

    design ─▶ scan ─▶ table ─▶ sections/
               │
               ├─ significance/   Is there a trend?
               ├─ slopes/         How large is it?
               ├─ shapes/         What course does it take?
               └─ textbook/       What would the usual tests say?

`design` holds what is the same for every word. `scan` gives each word a row, and `table` adds what depends on
the other words, such as q. `overview/` describes the corpus itself. The other modules serve several of these.
"""
