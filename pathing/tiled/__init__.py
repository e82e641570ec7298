"""Tiled maps as plain data. Nothing here imports Arcade.

`reader` turns files into the `model`; `tags` and `patches` find what blocks and where; `ground`
puts that onto square cells; `picture` lists what to draw. `contents` holds one reading of a map.
"""
