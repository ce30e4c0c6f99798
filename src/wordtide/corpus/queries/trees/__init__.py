"""Patterns on trees: `tgrep:` for constituents, and `dep:` for dependencies.

syntax      a pattern's text -> a tree of tests; `labels` settles macros and where a label holds
forest      all trees of a shard as arrays, and each operator as a few operations on those
matching    the nodes that pass a test, for all trees at once
advice      why a pattern has no hits
measures    columns of a variant set that are read from the tree
"""
