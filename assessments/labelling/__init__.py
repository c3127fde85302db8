"""Asking a language model for grades."""
