"""The window: input, the picture of the world, sounds, and what is drawn over it."""
