"""The compiled loops of `platformer/moves`."""
