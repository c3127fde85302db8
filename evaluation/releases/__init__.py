"""Frozen qrels, and what the public may read."""
