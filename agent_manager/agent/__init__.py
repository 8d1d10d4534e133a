"""The player that asks a language model, and its options."""

from agent_manager.agent.llm_agent import LLMAgent

__all__ = ["LLMAgent"]
