"""A campaign's scores, kept current, and who may read them at which release."""
