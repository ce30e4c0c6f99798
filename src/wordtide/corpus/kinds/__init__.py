"""The kind of each word: `names` has the kinds, `spelling` and `tags` what tells them, `evidence` the text."""
