"""What to draw for a map, as plain data."""
