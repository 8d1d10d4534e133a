"""The player that asks a language model, and its options."""

from agent_manager.agent.llm_agent import LLMAgent, make_agent

__all__ = ["LLMAgent", "make_agent"]
