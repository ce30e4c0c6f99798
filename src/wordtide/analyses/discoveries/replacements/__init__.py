"""Pairs in which one form gave way to another: `pairing` finds and tests them, and `task` tells of them."""
