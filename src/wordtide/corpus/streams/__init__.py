"""Text as integers, in cached shards."""
