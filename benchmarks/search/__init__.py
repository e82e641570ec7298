"""Timings of paths, fields, edits and links, beside other pathfinders."""
