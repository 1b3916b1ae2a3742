"""The engine's web ports on the database, which all workers share."""
