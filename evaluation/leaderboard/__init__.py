"""The leaderboard: its measures, filters, table and files."""
