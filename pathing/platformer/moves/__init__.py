"""The graph of the walks, jumps, drops, climbs and rides that one body can make."""
