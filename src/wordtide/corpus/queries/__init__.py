"""Finding words, phrases and constructions in the streams. docs/queries.md and docs/trees.md describe the queries.

syntax, tokens, expressions   a query's text -> what it asks for; `foreign` translates other tools' syntax
lexicon, contractions         which types and labels a token of a query matches
sequences, overlaps           where tokens stand in a row or near each other, and which matches count
patterns/, trees/, measures   reading `tgrep:` and `dep:` patterns, running them, and columns read from trees
search, concordance           all of that over a study's shards, and hits as lines of text
"""
