"""Choosing and storing the pairs to judge."""
