"""Transactions, plain SQL, blobs and caches."""
