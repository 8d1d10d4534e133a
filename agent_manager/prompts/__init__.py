"""What is said to a model."""

from agent_manager.prompts.builder import continued, request_for

__all__ = ["continued", "request_for"]
