"""Importing files, the same from the browser and from the command line."""
