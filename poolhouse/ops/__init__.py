"""Running an installation: the server, the worker, backups and upgrades."""
