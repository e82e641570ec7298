"""Everything that touches Arcade or pymunk."""
