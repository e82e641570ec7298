"""A Tiled level in a running game: its sprites and its grid, kept up with every save."""
