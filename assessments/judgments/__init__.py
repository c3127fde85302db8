"""Recording judgments, and deriving the official grades from them."""
