"""Deciding between a campaign's runs from a sample that its assessors judge."""
