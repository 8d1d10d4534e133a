"""Mid-game starts: a world drawn from the seed, written as a saved game for the server to load."""
