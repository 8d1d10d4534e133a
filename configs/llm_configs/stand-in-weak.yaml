# Like stand-in-strong, but half of its moves are random.
extends: stand-in-strong
agent_args: {plays_like: bot-noise50}
