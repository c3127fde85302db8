"""Readers for the files that users import. Nothing here imports Django."""
