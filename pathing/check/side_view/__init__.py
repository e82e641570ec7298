"""`pathing check --side-view`: where a player with some numbers can and cannot get to."""
