"""The scripted players. They read the snapshot, the rules and the form, as any player may."""
