"""Significance tests, confidence intervals and rank correlation. No database."""
