"""`tokens.tagger`: `model` finds a spaCy pipeline, `annotate` applies it to texts, and `shards` caches that."""
