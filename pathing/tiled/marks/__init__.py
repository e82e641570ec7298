"""What a map's marks mean: obstacles, costs, terrain and links."""
