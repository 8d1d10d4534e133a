"""Every seat of any game as a PettingZoo environment."""

from random import Random
from typing import Any

import numpy as np
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from games.envs.text_match import RENDER_MODES, TextMatch, decision_of, observation
from games.envs.text_spaces import AnswerText, UnicodeText
from games.game import AnyGame


class _Observation(str):
    """Text with a `dtype`, which PettingZoo expects of every observation."""

    dtype = np.dtype(str)


class GameAECEnv(AECEnv[str, str, str | None]):  # type: ignore[misc]
    """Seat N is the agent `player_N`. Seats that decide together are asked in turn, blind to each other's answers."""

    def __init__(self, name: str | type[AnyGame], render_mode: str | None = None, **settings: Any) -> None:
        super().__init__()
        self._match = TextMatch(name, settings, render_mode, open_turns=True)
        self.render_mode = render_mode
        self.metadata = {
            "name": f"{self._match.game_type.name}_v0",
            "render_modes": list(RENDER_MODES),
            "render_fps": 4,
            "is_parallelizable": False,
        }
        self._seats = {f"player_{seat}": seat for seat in range(len(self._match.table.positions))}
        self.possible_agents = list(self._seats)
        self.agents: list[str] = []
        self.agent_selection = self.possible_agents[0]
        self._answers = {agent: AnswerText() for agent in self._seats}
        self.action_spaces = dict(self._answers)
        self.observation_spaces = {agent: UnicodeText() for agent in self._seats}
        self._seeds = Random()

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._seeds.seed(int(seed))
            for agent, seat in self._seats.items():
                self._answers[agent].follow(int(seed), seat)
        self._match.start(self._seeds.getrandbits(31) if seed is None else int(seed))
        self.agents = list(self.possible_agents)
        self._publish()

    def step(self, action: str | None) -> None:
        if not self.agents:
            raise RuntimeError("No match is running. Call reset() first.")
        if decisions := self._match.game.pending():
            self._match.answer(decisions[0], action)
            self._publish()
        else:
            self._was_dead_step(action)

    def observe(self, agent: str) -> str:
        return _Observation(observation(self._match.game, self._seats[agent]))

    def rules(self) -> str:
        return self._match.game.rules()

    def render(self) -> Any:
        """Shows what the selected agent sees."""
        return self._match.render(self._seats[self.agent_selection])

    def close(self) -> None:
        self.agents = []
        self._match.close()

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        for agent in self.agents:  # A copied space has lost its decision.
            self._answers[agent].decision = decision_of(self._match.game, self._seats[agent])

    def _publish(self) -> None:
        game = self._match.game
        self.rewards, self.terminations, self.truncations, self.infos = {}, {}, {}, {}
        for agent, seat in self._seats.items():
            self.rewards[agent], self.terminations[agent], self.truncations[agent] = self._match.ending(seat)
            self.infos[agent] = self._match.info(seat)
            self._answers[agent].decision = decision_of(game, seat)
        self._cumulative_rewards = dict(self.rewards)  # The only reward comes at the end.
        self.agent_selection = self.possible_agents[game.pending()[0].seat if game.pending() else 0]
        if self.render_mode == "human":
            self.render()
