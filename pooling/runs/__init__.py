"""Importing, encoding and storing runs."""
