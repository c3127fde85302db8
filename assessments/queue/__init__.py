"""Which pooled pairs still need someone. `assessments.judgments.derive` keeps that up to date."""
