"""A snapshot in words: in full for text players, and without any position for those who get the picture."""

from collections.abc import Sequence

from games.streetfight3.bout import frames_to_arrive, is_live
from games.streetfight3.engine import COLOURS, FULL_HEALTH, STEP, FighterSeen, FightSeen, FireballSeen, Guess
from games.streetfight3.frame_data import ATTACKS, RANGES, WALL, range_of
from games.streetfight3.moves import MOVES

_CORNER = 30
_STATES = {"hit": "reeling from a hit", "down": "knocked down and cannot be hit", "staggered": "staggered by a parry"}
_GUESSES_SHOWN = 8
"""At each range."""
_GUESSES = "What the opponent has done when you both chose blind, oldest first"


def caption(fight: FightSeen, seat: int, clock: float) -> str:
    guesses = [f"{_GUESSES}: {_listed(fight['guesses'][-2 * _GUESSES_SHOWN :])}."] if fight["guesses"] else []
    return "\n".join([*_status(fight, seat, clock), *guesses, "The picture shows the fight as it stands."])


def describe(fight: FightSeen, seat: int, clock: float) -> str:
    me, foe = fight["fighters"][seat], fight["fighters"][1 - seat]
    lines = [*_status(fight, seat, clock), _distance(me, foe, fight["engine"] == "sim")]
    for subject, fighter, other in (("You are", me, foe), ("The opponent is", foe, me)):
        if fighter["state"] != "unknown":
            lines.append(f"{subject} {_doing(fighter, other)}.")
    if to_come := fight["plans"][seat]:
        lines.append(f"Still to come from your last list: {', '.join(to_come)}.")
    lines += [_fireball(ball, seat, fight["fighters"][1 - ball["owner"]]) for ball in fight["fireballs"]]
    return "\n".join(lines + _guesses(fight["guesses"]))


def distance(fighters: Sequence[FighterSeen]) -> int | None:
    first, second = fighters[0]["x"], fighters[1]["x"]
    return None if first is None or second is None else abs(first - second)


def _guesses(guesses: Sequence[Guess]) -> list[str]:
    by_range: dict[str, list[Guess]] = {name: [] for name in [*RANGES, "unknown"]}
    for guess in guesses:
        by_range["unknown" if guess["distance"] is None else range_of(guess["distance"])].append(guess)
    lines = [f"- At {name} range: {_listed(some[-_GUESSES_SHOWN:])}." for name, some in by_range.items() if some]
    return [f"{_GUESSES}:", *lines] if lines else []


def _listed(guesses: Sequence[Guess]) -> str:
    return "; ".join(" then ".join(guess["moves"]) for guess in guesses)


def _status(fight: FightSeen, seat: int, clock: float) -> list[str]:
    me, foe = fight["fighters"][seat], fight["fighters"][1 - seat]
    affordable = [name for name, move in MOVES.items() if 0 < move.cost <= me["meter"]]
    wins = fight["wins"]
    rounds = f" Round {fight['round']}: you have won {wins[seat]}, the opponent {wins[1 - seat]}."
    rounds = rounds if fight["rounds_to_win"] > 1 else ""
    lag = f" Your last reply took {_frames(fight['lag'])}." if fight["lag"] else ""
    return [
        f"You are {COLOURS[seat]}, the fighter in {COLOURS[seat].lower()}. The opponent is {COLOURS[1 - seat]}.",
        f"It is {clock:.2f} s into the fight, and the timer shows {fight['timer']}.{rounds}{lag}",
        f"Health (of {FULL_HEALTH}): you {me['health']}, the opponent {foe['health']}.",
        f"Meter: you {me['meter']}, the opponent {foe['meter']}."
        + (f" Yours pays for: {', '.join(affordable)}." if affordable else ""),
    ]


def _distance(me: FighterSeen, foe: FighterSeen, walls_known: bool) -> str:
    if me["x"] is None or foe["x"] is None:
        return f"The opponent is on your {'right' if me['facing'] > 0 else 'left'}, at an unknown distance."
    toward = 1 if foe["x"] >= me["x"] else -1
    gap = abs(foe["x"] - me["x"])
    line = f"Distance: {gap} ({range_of(gap)} range), with the opponent on your {'right' if toward > 0 else 'left'}."
    if not walls_known:
        return line
    rooms = [WALL + me["x"] * toward, WALL - foe["x"] * toward]
    mine, theirs = (f"{room}{' (cornered)' if room < _CORNER else ''}" for room in rooms)
    return f"{line} Room to back away: you {mine}, the opponent {theirs}."


def _doing(fighter: FighterSeen, other: FighterSeen) -> str:
    busy = fighter["busy"]
    if fighter["state"] == "stunned":
        return "stunned"
    if busy < STEP:
        guard = f", and {fighter['state']}" if fighter["state"].startswith("guarding") else ""
        return f"free to act{f' in {_frames(busy)}' if busy else ''}{guard}"
    doing = _STATES.get(fighter["state"], fighter["state"])
    if fighter["state"] == "jumping":
        approach = fighter["drift"] * ((other["x"] or 0) - (fighter["x"] or 0))
        doing += " straight up" if not approach else " closer" if approach > 0 else " away"
    elif fighter["attack"]:
        attack = ATTACKS[fighter["attack"]]
        wait = attack.startup - fighter["frame"]
        if wait > 0:
            doing = f"starting an attack ({attack.name}) that comes out in {_frames(wait)}"
        else:
            doing = f"{'attacking' if is_live(fighter) else 'recovering from an attack'} ({attack.name})"
            doing += f", and can be hit from {attack.exposed} further off" * (attack.exposed > 0)
    height = f", {fighter['y']} above the ground" if fighter["y"] else ""
    return f"{doing}{height}{f'; busy for {_frames(busy)}' if busy else ''}"


def _fireball(ball: FireballSeen, seat: int, target: FighterSeen) -> str:
    whose, whom = ("Your", "the opponent") if ball["owner"] == seat else ("The opponent's", "you")
    if (frames := frames_to_arrive(ball, target)) is None:
        return f"{whose} {ball['attack']} has passed {whom}."
    return f"{whose} {ball['attack']} reaches {whom} in {_frames(frames)}."


def _frames(count: int) -> str:
    return "1 frame" if count == 1 else f"{count} frames"
