"""The compiled loops of `board`."""
