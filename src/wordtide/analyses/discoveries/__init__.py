"""What nobody asked about: which forms replaced which, and which words changed their company.

`contexts_task` reads the text once, through `contexts/`, for `replacements/find` and `usage/find`. Their `task`s word
what was found, with no text. `phrases/` and `collocates/` have maps of their own.
"""
