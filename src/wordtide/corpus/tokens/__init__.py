"""What a token is, and how it is spelt, stemmed and lemmatised."""
