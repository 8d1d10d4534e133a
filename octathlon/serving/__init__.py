"""Seats for outside programs, over MCP."""
