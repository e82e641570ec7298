"""Everything that touches pymunk: agents' bodies, and a grid's walls as shapes."""
