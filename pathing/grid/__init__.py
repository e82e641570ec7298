"""What a grid stores, the log of its edits, and what a round body can see and step to on it."""
