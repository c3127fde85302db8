"""From text to index terms, the same way for baselines, search and highlighting."""
