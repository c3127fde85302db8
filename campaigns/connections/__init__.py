"""Calling search engines and language models, at the addresses that an administrator gives."""
