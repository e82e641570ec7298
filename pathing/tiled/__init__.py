"""Tiled maps as plain data. Nothing here imports Arcade.

`reading` turns files into the `model`. From that, `marks` finds what blocks and puts it onto square
cells, and `drawing` lists what to draw.
"""
