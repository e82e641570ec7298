"""The compiled loops of `crowd/edits`."""
