"""Packing a study for publication, and checking a packed one."""
