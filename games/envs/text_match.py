"""A match played through text: all that the Gymnasium and PettingZoo environments have in common."""

import json
from collections import Counter
from collections.abc import Mapping
from numbers import Integral
from typing import Any

from games import form_text, registry
from games._common.errors import IllegalMove, brief, unknown
from games._common.text import printable
from games.forms import Answer, Decision, Text
from games.game import AnyGame
from games.players import TRIES

RENDER_MODES = ("ansi", "human", "rgb_array")
REWARDS = {"win": 1.0, "draw": 0.0, "loss": -1.0}


def decision_of(game: AnyGame, seat: int) -> Decision | None:
    return next((decision for decision in game.pending() if decision.seat == seat), None)


def observation(game: AnyGame, seat: int) -> str:
    parts = [game.view(seat)]
    if game.log_lines and (events := game.log(seat, -game.log_lines)):
        parts.append("\n".join(["Recent events:", *events]))
    if decision := decision_of(game, seat):
        parts.append(form_text.describe(decision))
    elif not game.pending():
        parts.append(f"The match is over. {game.result().reason}")
    return "\n\n".join(parts)


def seat_info(game: AnyGame, seat: int) -> dict[str, Any]:
    """Metrics are all floats, as a vector env takes an array's type from the first value that it meets."""
    decision = decision_of(game, seat)
    fields = decision.fields if decision else ()
    info: dict[str, Any] = {
        "kind": decision.kind if decision else "",
        "options": {field.name: list(field.options) for field in fields if not isinstance(field, Text)},
        "metrics": {name: None if value is None else float(value) for name, value in game.known_metrics(seat).items()},
    }
    if not game.pending():
        result = game.result()
        info |= {"outcome": result.outcomes[seat], "score": float(result.scores[seat]), "reason": result.reason}
    return info


class TextMatch:
    """One match after another under the same settings. No engine starts before `start`."""

    def __init__(
        self, game: str | type[AnyGame], settings: Mapping[str, Any], render_mode: str | None, open_turns: bool = False
    ) -> None:
        """With `open_turns`, the caller sees who is asked."""
        if render_mode is not None and render_mode not in RENDER_MODES:
            raise unknown("render mode", render_mode, RENDER_MODES)
        self.game_type = registry.load(game) if isinstance(game, str) else game
        self._settings = self.game_type.settings_type.read(settings, self.game_type.name)
        self.game_type.require_engine(self._settings)
        self.table = self.game_type.table_for(self._settings)
        self._render_mode = render_mode
        self._asks_forced = open_turns and self.game_type.has_secret_turns
        self._game: AnyGame | None = None
        self._failed_tries: Counter[int] = Counter()
        self._errors: dict[int, str] = {}

    @property
    def game(self) -> AnyGame:
        if self._game is None:
            raise RuntimeError("No match is open. Call reset() first.")
        return self._game

    def start(self, seed: int) -> None:
        self.close()
        self._failed_tries.clear()
        self._errors.clear()
        self._game = self.game_type(seed, self._settings)
        self._take_forced()

    def close(self) -> None:
        game, self._game = self._game, None
        if game is not None:
            game.close()

    def answer(self, decision: Decision, action: object) -> None:
        """Play an action. An illegal one is noted for `info`, and the last try forfeits unless the rules say else."""
        seat = decision.seat
        self._errors.pop(seat, None)
        try:
            answer = form_text.parse(decision, _as_text(action))
        except IllegalMove as error:
            self._errors[seat] = str(error)
            self._failed_tries[seat] += 1
            if self._failed_tries[seat] < TRIES:
                return
            if decision.fallback is None:
                self.game.forfeit(seat)
                return
            answer = decision.fallback
        self._failed_tries[seat] = 0
        self.play({seat: answer})

    def play(self, answers: Mapping[int, Answer]) -> None:
        for seat, answer in answers.items():
            self.game.apply(seat, answer)
        self._take_forced()

    def info(self, seat: int) -> dict[str, Any]:
        tries = {"error": self._errors.get(seat, ""), "tries_left": TRIES - self._failed_tries[seat]}
        return seat_info(self.game, seat) | tries

    def ending(self, seat: int) -> tuple[float, bool, bool]:
        """Reward, terminated and truncated."""
        if self.game.pending():
            return 0.0, False, False
        result = self.game.result()
        return REWARDS[result.outcomes[seat]], not result.truncated, bool(result.truncated)

    def render(self, seat: int) -> Any:
        if self._render_mode == "rgb_array":
            from games.raster import rgb_array

            return rgb_array(self.game.picture(seat))
        if self._render_mode == "ansi":
            return printable(observation(self.game, seat))
        if self._render_mode == "human":
            print(printable(observation(self.game, seat)), end="\n\n")  # noqa: T201 (Gymnasium asks for this)
        return None

    def _take_forced(self) -> None:
        if self._asks_forced:
            return
        game = self.game
        while forced := next(((d.seat, a) for d in game.pending() if (a := d.only_answer()) is not None), None):
            game.apply(*forced)


def _as_text(action: object) -> str:
    if isinstance(action, str | Integral):
        return str(action)
    if isinstance(action, dict | list | tuple):
        try:
            return json.dumps(action, default=str)
        except (TypeError, ValueError, RecursionError):
            pass
    raise IllegalMove(f"An action is text, not {brief(action)}.")
