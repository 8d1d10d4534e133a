"""The scripted players. They read the structured part of speeches and never the words."""
