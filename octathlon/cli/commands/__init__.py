"""A function for each command, which takes the parsed arguments and returns the exit status."""
