"""Running tree patterns: `tgrep:` on constituents, and `dep:` on dependencies.

forest      all trees of a shard as arrays, and each operator as a few operations on those
matching    the nodes that pass a test, for all trees at once
advice      why a pattern has no hits
"""
