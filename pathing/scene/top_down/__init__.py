"""`Navigation` and its agents: the crowd, joined to sprites and pymunk bodies."""
