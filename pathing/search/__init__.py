"""Paths and flow fields over a grid, at once or a slice at a time."""
