"""One person's desk: the pairs that it claims, what is done with them, and what it shows."""
