"""Copies of documents, and long passages that documents share. They stay counted, but are evidence only once."""
