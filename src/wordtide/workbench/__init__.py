"""`wordtide serve`: a local page on which to ask questions of a study, and to keep what is found in its config.

server     the command; `guard` refuses strangers, and `routes` are what the page may ask
study      the open study, in step with its files; `runs` brings its results up to date
question   what the page asks
counted/   the counted corpus, kept open: its text, its design and its scan
answers/   curves, shares, lines and collocates, from the code that a run uses
edits/     changes to the user's config and coded files
page/      the page. Its chart and its look are the report's
"""
