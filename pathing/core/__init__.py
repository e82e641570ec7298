"""Grids, paths, fields and crowds: checked Python over the kernels, with no Arcade."""
