"""Playing in the browser: the lobby, the match in its thread, and the person as a player."""
