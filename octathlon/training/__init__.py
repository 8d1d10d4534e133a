"""Games as chats for a trainer of language models. docs/training.md is the guide."""

from octathlon.training.env import ChatEnv
from octathlon.training.positions import dataset, reward

__all__ = ["ChatEnv", "dataset", "reward"]
