"""The one match loop, with its seats and its recorder. It touches no file."""
