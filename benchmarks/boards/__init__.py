"""Timings of `Board`: `python -m benchmarks.boards`."""
