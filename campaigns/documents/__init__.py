"""Importing, reading and rendering documents."""
