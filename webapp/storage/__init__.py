"""Models in SQLite, each in a private workspace."""
