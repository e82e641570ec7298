"""Navigation for Arcade games."""
