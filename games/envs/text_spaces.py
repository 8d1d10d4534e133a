"""Gymnasium spaces for any Unicode text. The stock `Text` lists its alphabet, which speech would escape."""

import multiprocessing
import string
from collections.abc import Sequence
from random import Random
from typing import Any

from gymnasium import spaces
from gymnasium.vector.utils import create_shared_memory, read_from_shared_memory, write_to_shared_memory

from games.form_text import MAX_ANSWER_LENGTH, answer_text
from games.forms import Decision

MAX_OBSERVATION_LENGTH = 1_000_000
_BYTES_PER_CHARACTER = 4


class UnicodeText(spaces.Text):
    def __init__(self, max_length: int = MAX_OBSERVATION_LENGTH) -> None:
        super().__init__(max_length, min_length=0, charset=string.ascii_letters)

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def contains(self, x: Any) -> bool:
        return isinstance(x, str) and len(x) <= self.max_length

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        return super().sample((8, None) if mask is None and probability is None else mask, probability)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.max_length})"


class AnswerText(UnicodeText):
    """Holds any text, and samples a legal answer to the decision that its environment has open."""

    def __init__(self) -> None:
        super().__init__(MAX_ANSWER_LENGTH)
        self.decision: Decision | None = None
        self._seeded_by_caller = False

    def seed(self, seed: int | None = None) -> Any:
        self._seeded_by_caller = seed is not None
        return super().seed(seed)

    def follow(self, match_seed: int, seat: int) -> None:
        """Sample by the match's seed unless the caller gave one. The spaces inside a vector env are hard to reach."""
        if not self._seeded_by_caller:
            super().seed(Random(f"{match_seed}/{seat}").getrandbits(63))

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        if self.decision is None:
            return "1"
        return answer_text(self.decision.sample(Random(int(self.np_random.integers(2**63)))))

    def __getstate__(self) -> dict[str, Any]:
        # Vector envs copy their spaces, and a decision may hold its whole game.
        return {**self.__dict__, "decision": None}


class _SharedTexts(Sequence[str]):
    """A live view, because `AsyncVectorEnv` asks for its observations once and then deep-copies them at each step."""

    def __init__(self, slots: list[Any]) -> None:
        self._slots = slots

    def __len__(self) -> int:
        return len(self._slots)

    def __getitem__(self, index: Any) -> Any:
        return self._texts()[index]

    def __deepcopy__(self, memo: object) -> tuple[str, ...]:
        return self._texts()

    def _texts(self) -> tuple[str, ...]:
        return tuple(content[: size.value].decode(errors="surrogatepass") for size, content in self._slots)


@create_shared_memory.register(UnicodeText)
def _create_shared(space: UnicodeText, n: int = 1, ctx: Any = multiprocessing) -> list[Any]:
    return [(ctx.RawValue("i"), ctx.RawArray("c", space.max_length * _BYTES_PER_CHARACTER)) for _ in range(n)]


@read_from_shared_memory.register(UnicodeText)
def _read_shared(space: UnicodeText, shared_memory: list[Any], n: int = 1) -> _SharedTexts:
    return _SharedTexts(shared_memory)


@write_to_shared_memory.register(UnicodeText)
def _write_shared(space: UnicodeText, index: int, value: str, shared_memory: list[Any]) -> None:
    size, content = shared_memory[index]
    encoded = value.encode(errors="surrogatepass")
    content[: len(encoded)] = encoded
    size.value = len(encoded)
