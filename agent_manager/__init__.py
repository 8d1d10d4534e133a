"""Players that ask a language model: what a custom agent builds on, and one client for every provider."""

from agent_manager.agent.llm_agent import LLMAgent
from agent_manager.agent.options import AgentOptions
from agent_manager.calls import Exchange, Message, Model, ProviderFault, Reply, Request, SetupFault, Tool, ToolCall
from agent_manager.parsing.reader import Reading
from agent_manager.prompts.builder import continued
from agent_manager.providers import ModelConfig, connect

__all__ = [
    "AgentOptions",
    "Exchange",
    "LLMAgent",
    "Message",
    "Model",
    "ModelConfig",
    "ProviderFault",
    "Reading",
    "Reply",
    "Request",
    "SetupFault",
    "Tool",
    "ToolCall",
    "connect",
    "continued",
]
