"""What marks each group at the same dates, and whether the gaps open or close.

`groups` says who is compared with whom, and `eras` what was observed when. `words` tests words, terms and phrases,
and `distance` whole vocabularies. `sentences` words them, `figures` draws them, and `task` makes the section.
"""
