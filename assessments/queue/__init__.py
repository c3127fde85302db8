"""Which pooled pairs still need someone. `assessments.derive` keeps that up to date."""
