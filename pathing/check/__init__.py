"""`pathing check`: what a level means to the navigation, told to its designer."""
