"""Cheapest paths over an adjacency list, for the games that have no grid of cells."""
