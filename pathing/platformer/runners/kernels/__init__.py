"""The compiled loops of `platformer/runners`."""
