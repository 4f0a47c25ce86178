"""What follows from the structure alone. Nothing here reads a table."""
