"""Deciding between runs from a small random sample of judgments, helped by a model's labels."""
