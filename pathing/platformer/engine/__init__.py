"""A level's walls, ladders and hazards, and how the platformer engine moves a body among them."""
