"""What an edit of the grid means for agents. `crowd/reviews.py` runs these kernels."""
