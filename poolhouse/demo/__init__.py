"""The demo campaign: programming questions, searched in the standard library's docstrings."""
