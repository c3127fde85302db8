"""Checks of a collection: soundness, when to stop, simulations and the indexing sweep."""
