"""Compiled loops. They trust their input: the folder above checks it."""
