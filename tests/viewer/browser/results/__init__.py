"""The leaderboard, the list of matches, the players' pages and the puzzles."""
