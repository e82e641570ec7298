"""Agents as arrays: their state, their goals and routes, and how they share the ground."""
