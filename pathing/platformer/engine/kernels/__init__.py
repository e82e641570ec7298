"""The compiled loops of `platformer/engine`."""
