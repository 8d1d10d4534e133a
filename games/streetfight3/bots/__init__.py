"""The scripted fighters."""
