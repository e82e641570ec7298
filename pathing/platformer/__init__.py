"""Side-view navigation, with no Arcade. Distances are in pixels and times are in frames."""
