"""Accounts, invitations, teams, and who may do what."""
