"""Tiled's XML and JSON files, read into the model."""
