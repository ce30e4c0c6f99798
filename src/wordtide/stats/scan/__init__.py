"""Change in the rate of many things at once: any matrix of counts by document, with a denominator.

    design ─▶ scanner ─▶ table
                 │
                 ├─ significance/   Is there a trend?
                 ├─ slopes/         How large is it?
                 ├─ shapes/         What course does it take?
                 └─ textbook/       What would the usual tests say?

`design` holds what is the same for every word. `scanner` gives each word a row, and `table` adds what depends on
the other words, such as q. The other modules serve several of these.
"""
