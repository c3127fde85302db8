"""Baseline runs from a campaign's own documents, and search within them."""
