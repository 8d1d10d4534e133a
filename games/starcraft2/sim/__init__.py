"""Our macro simulator. It stands in for StarCraft II and is not that game.

Of the spells it lacks Force Field, Guardian Shield, Graviton Beam, Feedback, Revelation, Recall, shades, the Immortal's
barrier and the Mothership's cloak. Oracles need no energy, and Interceptors cannot be shot. Construction starts at
once, and the Probe then loses the time of the round trip.
"""
