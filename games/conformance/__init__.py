"""The check that every game must pass, plug-ins too: `games.conformance.check("dominion")`."""

import contextlib
import io
import json
import pickle
import random
import warnings
from collections.abc import Callable, Collection, Iterator
from typing import cast

import numpy as np

from games import registry
from games._common.errors import IllegalMove, unknown
from games.conformance.case import ConformanceError, Trial, require, require_same, whole_state
from games.conformance.play import CHECKS_IN_PLAY, play_and_inspect, require_sound_result
from games.conformance.secrets import no_leak
from games.envs.gymnasium_env import GameEnv
from games.envs.pettingzoo_env import GameAECEnv
from games.forms import Move
from games.game import AnyGame
from games.players import Seat, scripted_player

__all__ = ["ConformanceError", "check"]

BOT_DECISIONS = 400
VIEW_GROWTH = 2
VIEW_ALLOWANCE = 3_000
"""No view may be longer than VIEW_GROWTH times the longest of the match's first quarter, plus this many characters."""


def check(game: str | type[AnyGame], *, only: Collection[str] | None = None, matches: int = 2) -> dict[str, str]:
    """Raise `ConformanceError` at the first fault. Return the checks that were left out, each with the reason.

    `matches` random matches are played under each of the game's `check_settings`; `only` picks checks by name.
    """
    game = registry.load(game) if isinstance(game, str) else game
    wanted = _known([only] if isinstance(only, str) else CHECKS if only is None else only)
    if matches < 1 or not game.check_settings:
        raise ValueError("The check needs at least one match and one entry in check_settings.")
    left_out: dict[str, str] = {}
    engines_met: set[str] = set()
    for given in game.check_settings:
        trial = Trial(game, given)
        game.require_engine(trial.settings)
        skipped = _skipped(trial)
        left_out |= {name: reason for name, reason in skipped.items() if name in wanted}
        trial.checks = set(wanted) - set(skipped)
        if trial.table.external and trial.table.engine in engines_met:
            trial.checks -= {"gymnasium", "pettingzoo"}  # Between them they start the engine nearly twenty times.
        engines_met.add(trial.table.engine)
        _run(trial, matches)
    return left_out


def _known(names: Collection[str]) -> Collection[str]:
    for name in names:
        if name not in CHECKS:
            raise unknown("check", name, CHECKS)
    return names


def _skipped(trial: Trial) -> dict[str, str]:
    skipped = dict(trial.game.skipped_checks(trial.settings))
    _known(skipped)
    if not trial.game.has_secrets:
        skipped["no_leak"] = "The game has no secrets."
    if not trial.table.deterministic:
        skipped["determinism"] = "The engine is not deterministic."
    return skipped


def _run(trial: Trial, matches: int) -> None:
    generators = _global_generators()
    trial.records = [play_and_inspect(trial, seed, talkative=seed == 0) for seed in range(matches)]
    if "determinism" in trial.checks:
        with trial.checking("determinism"):
            require(_global_generators() == generators, "the game uses a global generator. Use self.stream().")
    for name, run in _MATCH_CHECKS.items():
        if name in trial.checks:
            trial.place = ""
            with trial.checking(name):
                run(trial)


def _global_generators() -> object:
    return random.getstate(), pickle.dumps(np.random.get_state())


def _settings(trial: Trial) -> None:
    saved = json.loads(json.dumps(trial.settings.model_dump(mode="json")))
    read = trial.game.settings_type.read(saved)
    require(read == trial.settings, f"saved as JSON, {trial.settings!r} is read back as {read!r}.")


def _determinism(trial: Trial) -> None:
    """The replay looks at nothing on the way, so this also finds a view that changes the match."""
    for record in trial.records[: 1 if trial.table.external else None]:
        with trial.position(record, len(record.steps)) as game:
            require_same(record.ending, whole_state(game), "the same seed and decisions ended with another {}.")


def _view_size(trial: Trial) -> None:
    for record in trial.records:
        if not record.has_speech:
            early = max(size for step, size in record.view_sizes.items() if step <= len(record.steps) / 4)
            step, size = max(record.view_sizes.items(), key=lambda item: item[1])
            trial.at(record.seed, step)
            bound = VIEW_GROWTH * early + VIEW_ALLOWANCE
            require(size <= bound, f"a view grew from {early:,} to {size:,} characters; the bound is {bound:,}.")


def _bots(trial: Trial) -> None:
    require("bot" in trial.game.bots, "bots needs an entry named 'bot'.")
    for seed, name in enumerate([*trial.game.bots, "bot-noise50"]):
        with trial.open(seed) as game:
            players = [(scripted_player(trial.game, name), Seat(game, seat)) for seat in range(game.seats)]
            for step in range(BOT_DECISIONS):
                if not game.pending():
                    break
                trial.at(seed, step)
                decision = game.pending()[0]
                player, seat = players[decision.seat]
                try:
                    game.apply(decision.seat, decision.only_answer() or cast(Move, player.decide(seat, decision)))
                except IllegalMove as error:
                    raise ConformanceError(f"{name} played illegally: {error}") from error


def _forfeit(trial: Trial) -> None:
    record = trial.records[0]
    middle = len(record.steps) // 2
    for step in [middle] if trial.table.external else [0, middle]:
        with trial.position(record, step) as game:
            if game.pending():
                seat = game.pending()[0].seat
                game.forfeit(seat)
                require_sound_result(game)
                require(game.result().outcomes[seat] == "loss", f"seat {seat} forfeited and did not lose.")
                whole_state(game)  # Views and metrics must cope with an end that the rules did not bring.


def _gymnasium(trial: Trial) -> None:
    from gymnasium.utils.env_checker import check_env

    # Gymnasium refuses a first step that reaches a limit, so take the seat with the most to decide.
    seats = [step.seat for step in trial.records[0].steps]
    with GameEnv(trial.game, "random", max(seats, key=seats.count), **trial.given) as env, _quietly():
        # The checker's first reset and first action are unseeded, and the verdict must not be down to luck.
        env.np_random = np.random.default_rng(0)
        env.action_space.seed(0)
        check_env(env, skip_render_check=True, skip_close_check=True)


def _pettingzoo(trial: Trial) -> None:
    with contextlib.closing(GameAECEnv(trial.game, **trial.given)) as env, _quietly():
        from pettingzoo.test import api_test  # type: ignore[import-untyped]

        for seed, agent in enumerate(env.possible_agents):
            env.action_space(agent).seed(seed)
        api_test(env, num_cycles=20)


@contextlib.contextmanager
def _quietly() -> Iterator[None]:
    """The checkers print their progress, and advise numeric spaces."""
    with warnings.catch_warnings(), contextlib.redirect_stdout(io.StringIO()):
        warnings.simplefilter("ignore")
        yield


_MATCH_CHECKS: dict[str, Callable[[Trial], None]] = {
    "settings": _settings,
    "determinism": _determinism,
    "view_size": _view_size,
    "no_leak": no_leak,
    "bots": _bots,
    "forfeit": _forfeit,
    "gymnasium": _gymnasium,
    "pettingzoo": _pettingzoo,
}
CHECKS = (*CHECKS_IN_PLAY, *_MATCH_CHECKS)
