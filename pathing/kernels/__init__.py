"""Compiled loops over arrays. They trust their input: `core` checks it."""
