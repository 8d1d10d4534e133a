"""The check that every game must pass, plug-ins too: `games.conformance.check("dominion")`.

- `random_play`: A match ends within 20,000 decisions, with a well-formed result.
- `forms`: A lone field is named `move`, and none `explanation`. A `OneOf` has distinct labels. Samples and defaults are
  legal and survive as text.
- `metrics`: They are the declared ones, each a finite number or `None`.
- `snapshots`: They are plain JSON, and later moves leave them alone.
- `drawing`: Each seat's drawing is well-formed SVG, in which players' markup stays text.
- `marks`: Marks are on the right shapes, options hold their names, and slots and pieces fit the form.
- `speech`: A player's text cannot start a line in another seat's view or log.
- `illegal_input`: It is refused with a reason and changes nothing.
- `rules`: The text stays the same all match.
- `simultaneous`: One pending seat's answer changes nothing that another is shown.
- `clock`: In real time, a thinking seat stays pending and its answer stays legal.
- `settings`: They survive being saved as JSON.
- `determinism`: The same seed and decisions give the same match, and the global generators are untouched.
- `view_size`: Speech aside, no view exceeds twice the longest of the first quarter plus 3,000 characters.
- `no_leak`: `resample` changes `snapshot(None)` at some positions, and never what the seat is shown.
- `clone`: A clone shows the same, ends alike from the same moves, and never changes the original.
- `sample_world`: The seat is shown the same, the world can be played, and it owes nothing to the real seed, generators
  or others' logs. A `resample` that sorts the hidden cards before it shuffles them owes nothing to their real order.
- `private_beliefs`: When the other seats state other chances, nothing that a seat is shown or can sample changes, nor
  does the result.
- `bots`: Each scripted player, and `bot` with half its moves random, plays legally for up to 400 decisions.
- `forfeit`: A forfeit at the start or midway gives a result.
- `gymnasium`, `pettingzoo`: `check_env` and `api_test` pass.

Where the default copying does not suit a game, `clone` and `sample_world` are left out with the fault as the reason.
The fault is raised if the game has its own `clone`, or if `only` names the check. An outside engine is started many
times for each entry of `check_settings`, and is tested for leaks at only three positions.
"""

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
from games.conformance import copies
from games.conformance.case import Case, ConformanceError, require, require_same, whole_state
from games.conformance.marks import require_marks_used
from games.conformance.play import CHECKS_IN_PLAY, play_and_inspect, require_sound_result
from games.conformance.private_beliefs import private_beliefs
from games.conformance.secrets import no_leak
from games.envs.gymnasium_env import GameEnv
from games.envs.pettingzoo_env import GameAECEnv
from games.forms import Move
from games.game import AnyGame
from games.players import EXPERT, Seat, scripted_player

__all__ = ["ConformanceError", "check"]

BOT_DECISIONS = 400
EXPERT_DECISIONS = 6
VIEW_GROWTH = 2
VIEW_ALLOWANCE = 3_000
"""No view may be longer than VIEW_GROWTH times the longest of the match's first quarter, plus this many characters."""


def check(game: str | type[AnyGame], *, only: Collection[str] | None = None, matches: int = 2) -> dict[str, str]:
    """Raise `ConformanceError` at the first fault in `game`, a name or a class. Return the checks left out, and why.

    `matches` random matches are played under each of the game's `check_settings`; `only` picks checks by name.
    """
    game = registry.load(game) if isinstance(game, str) else game
    wanted = _known([only] if isinstance(only, str) else CHECKS if only is None else only)
    if matches < 1 or not game.check_settings:
        raise ValueError("The check needs at least one match and one entry in check_settings.")
    left_out: dict[str, str] = {}
    engines_met: set[str] = set()
    for given in game.check_settings:
        case = Case(game, given)
        game.require_engine(case.settings)
        skipped = _skipped(case)
        left_out |= {name: reason for name, reason in skipped.items() if name in wanted}
        case.checks = set(wanted) - set(skipped)
        if case.table.external and case.table.engine in engines_met:
            case.checks -= {"gymnasium", "pettingzoo"}  # Between them they start the engine nearly twenty times.
        engines_met.add(case.table.engine)
        left_out |= _run(case, matches, named=only is not None)
    return left_out


def _known(names: Collection[str]) -> Collection[str]:
    for name in names:
        if name not in CHECKS:
            raise unknown("check", name, CHECKS)
    return names


def _skipped(case: Case) -> dict[str, str]:
    skipped = dict(case.game.skipped_checks(case.settings))
    _known(skipped)
    if "no_leak" in skipped and case.game.has_secrets:  # Both stand on resample().
        skipped.setdefault("sample_world", skipped["no_leak"])
    if not case.game.has_secrets:
        skipped["no_leak"] = "The game has no secrets."
    if not case.table.deterministic:
        skipped["determinism"] = "The engine is not deterministic."
    if case.table.external:
        skipped |= dict.fromkeys(copies.CHECKS, "An outside engine holds the match, so it cannot be copied.")
    elif not case.table.deterministic:
        skipped |= dict.fromkeys(copies.CHECKS, "The engine is not deterministic.")
    return skipped


def _run(case: Case, matches: int, *, named: bool) -> dict[str, str]:
    """Return the checks of copying that the defaults failed. A game need not be copyable unless it claims to be."""
    unsuited: dict[str, str] = {}
    generators = _global_generators()
    case.matches = [play_and_inspect(case, seed, talkative=seed == 0) for seed in range(matches)]
    if "marks" in case.checks:
        case.place = ""
        with case.checking("marks"):
            require_marks_used(case.matches)
    if "determinism" in case.checks:
        with case.checking("determinism"):
            require(_global_generators() == generators, "the game uses a global generator. Use self.stream().")
    for name, run in _MATCH_CHECKS.items():
        if name in case.checks:
            case.place = ""
            try:
                with case.checking(name):
                    run(case)
            except ConformanceError as error:
                if named or name not in copies.CHECKS or copies.has_own_copying(case.game):
                    raise
                unsuited[name] = f"The default does not suit this game. {error}"
    return unsuited


def _global_generators() -> object:
    return random.getstate(), pickle.dumps(np.random.get_state())


def _settings(case: Case) -> None:
    saved = json.loads(json.dumps(case.settings.model_dump(mode="json")))
    read = case.game.settings_type.read(saved)
    require(read == case.settings, f"saved as JSON, {case.settings!r} is read back as {read!r}.")


def _determinism(case: Case) -> None:
    """The replay looks at nothing on the way, so this also finds a view that changes the match."""
    for match in case.matches[: 1 if case.table.external else None]:
        with case.position(match, len(match.steps)) as game:
            require_same(match.ending, whole_state(game), "the same seed and decisions ended with another {}.")


def _view_size(case: Case) -> None:
    for match in case.matches:
        if not match.has_speech:
            early = max(size for step, size in match.view_sizes.items() if step <= len(match.steps) / 4)
            step, size = max(match.view_sizes.items(), key=lambda item: item[1])
            case.at(match.seed, step)
            bound = VIEW_GROWTH * early + VIEW_ALLOWANCE
            require(size <= bound, f"a view grew from {early:,} to {size:,} characters; the bound is {bound:,}.")


def _bots(case: Case) -> None:
    require("bot" in case.game.bots, "bots needs an entry named 'bot'.")
    for seed, name in enumerate([*case.game.bots, *case.game.tricks, "bot-noise50"]):
        with case.open(seed) as game:
            players = [(scripted_player(case.game, name), Seat(game, seat)) for seat in range(game.seats)]
            for step in range(EXPERT_DECISIONS if name == EXPERT else BOT_DECISIONS):
                if not game.pending():
                    break
                case.at(seed, step)
                decision = game.pending()[0]
                player, seat = players[decision.seat]
                try:
                    game.apply(decision.seat, decision.only_answer() or cast(Move, player.decide(seat, decision)))
                except IllegalMove as error:
                    raise ConformanceError(f"{name} played illegally: {error}") from error


def _forfeit(case: Case) -> None:
    match = case.matches[0]
    middle = len(match.steps) // 2
    for step in [middle] if case.table.external else [0, middle]:
        with case.position(match, step) as game:
            if game.pending():
                seat = game.pending()[0].seat
                game.forfeit(seat)
                require_sound_result(game)
                require(game.result().outcomes[seat] == "loss", f"seat {seat} forfeited and did not lose.")
                whole_state(game)  # Views and metrics must cope with an end that the rules did not bring.


def _gymnasium(case: Case) -> None:
    from gymnasium.utils.env_checker import check_env

    # Gymnasium refuses a first step that reaches a limit, so take the seat with the most to decide.
    seats = [step.seat for step in case.matches[0].steps]
    with GameEnv(case.game, "random", max(seats, key=seats.count), **case.given) as env, _quietly():
        # The checker's first reset and first action are unseeded, and the verdict must not be down to luck.
        env.np_random = np.random.default_rng(0)
        env.action_space.seed(0)
        check_env(env, skip_render_check=True, skip_close_check=True)


def _pettingzoo(case: Case) -> None:
    with contextlib.closing(GameAECEnv(case.game, **case.given)) as env, _quietly():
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


_MATCH_CHECKS: dict[str, Callable[[Case], None]] = {
    "settings": _settings,
    "determinism": _determinism,
    "view_size": _view_size,
    "no_leak": no_leak,
    **copies.CHECKS,
    "private_beliefs": private_beliefs,
    "bots": _bots,
    "forfeit": _forfeit,
    "gymnasium": _gymnasium,
    "pettingzoo": _pettingzoo,
}
CHECKS = (*CHECKS_IN_PLAY, *_MATCH_CHECKS)
