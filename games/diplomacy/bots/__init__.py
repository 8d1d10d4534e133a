"""The scripted players. They read the board, the pacts and the records, and never the messages."""
