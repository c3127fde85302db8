"""Ids that do not match between a campaign's files: finding them, and mapping them on request."""
