"""What differs before and after a date, net of the trend that runs through it.

`split` sorts documents to either side. `words` (for words, terms and phrases) and `shares` (for variant sets) test
them, each as a `Series`, which `sentences` words and `figures` draws. `task` makes the section.
"""
