"""Turn-based moves and sight on squares and hexagons, one node a tile."""
