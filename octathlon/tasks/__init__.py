"""What is to be played: players, line-ups, task files, suites and the ladder."""
