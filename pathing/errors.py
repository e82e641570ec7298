"""Errors that more than one layer raises."""


class LevelError(ValueError):
    """A map cannot be used. The message names the file, the place in it, and what to do."""
