"""The compiled loops of `graph`."""
