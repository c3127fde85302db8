"""How far scores can be trusted: tests, intervals and checks of a collection. No database."""
