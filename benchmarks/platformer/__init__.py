"""Timings and scores of side-view navigation, and the levels that its tests share."""
