"""Agents: their goals, the fields that lead to those, and the keys that they press."""
