"""Noticing ids that are written differently in two files."""
