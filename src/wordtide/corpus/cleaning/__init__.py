"""Leaving out what is not a word. Everything passes through a `sieve`, which tallies it by kind."""
