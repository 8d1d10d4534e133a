"""A fighter as a jointed figure. Points are (forward, up) from between its feet."""

from typing import NamedTuple

from games import svg
from games.streetfight3.engine import FighterSeen
from games.streetfight3.frame_data import ATTACKS, BODY, Attack

Point = tuple[float, float]
Limb = tuple[Point, Point]
"""An elbow and a hand, or a knee and a foot."""

_OUTLINE, _SKIN = "#1c2330", "#f3cfa4"


class Pose(NamedTuple):
    hip: Point
    neck: Point
    front_arm: Limb
    back_arm: Limb
    front_leg: Limb
    back_leg: Limb


# fmt: off
_STAND = Pose((-2, 44), (2, 76), ((15, 62), (25, 74)), ((-7, 60), (11, 64)), ((12, 25), (14, 3)), ((-11, 24), (-19, 3)))
_CROUCH = Pose((-8, 18), (2, 44), ((14, 33), (24, 43)), ((-5, 31), (11, 34)), ((14, 22), (12, 3)), ((-2, 7), (-21, 3)))
_JUMP = Pose((-4, 32), (2, 64), ((15, 52), (24, 63)), ((-9, 50), (7, 52)), ((17, 34), (8, 12)), ((8, 22), (-11, 8)))
_HIT = Pose((-4, 43), (-19, 72), ((-4, 62), (10, 66)), ((-28, 58), (-32, 44)), *_STAND[4:])
_DOWN = Pose((4, 8), (-26, 9), ((-14, 17), (-1, 20)), ((-32, 5), (-46, 4)), ((20, 22), (34, 4)), ((22, 6), (42, 4)))
_POSES = {
    "advancing": _STAND._replace(neck=(7, 76), front_leg=((16, 27), (22, 3)), back_leg=((-6, 23), (-20, 5))),
    "retreating": _STAND._replace(neck=(-4, 76), front_arm=((11, 62), (14, 80)), front_leg=((6, 23), (14, 3))),
    "guarding high": _STAND._replace(neck=(-5, 75), front_arm=((14, 65), (13, 88)), back_arm=((9, 60), (10, 80))),
    "guarding low": _CROUCH._replace(neck=(-4, 43), front_arm=((15, 32), (14, 55)), back_arm=((9, 28), (11, 47))),
    "crouching": _CROUCH, "jumping": _JUMP, "hit": _HIT, "stunned": _HIT, "down": _DOWN,
    "parrying high": _STAND._replace(neck=(5, 76), front_arm=((20, 66), (36, 84))), "staggered": _HIT,
    "parrying low": _CROUCH._replace(front_arm=((18, 28), (34, 12))),
}
# fmt: on


def figure(fighter: FighterSeen, x: float, ground: float, colour: str, shade: str) -> list[str]:
    pose = _pose(fighter)
    (hip_x, hip_y), (neck_x, neck_y) = pose.hip, pose.neck
    head_x, head_y = neck_x + (neck_x - hip_x) * 0.4, neck_y + (neck_y - hip_y) * 0.4
    shoulder = (neck_x - (neck_x - hip_x) * 0.1, neck_y - (neck_y - hip_y) * 0.1)
    parts = [
        *_limb(shoulder, pose.back_arm, shade, 8),
        *_limb(pose.hip, pose.back_leg, shade, 11),
        *_limb(pose.hip, pose.front_leg, colour, 11),
        *_stroke([pose.hip, shoulder], colour, 19),
        _disc((head_x, head_y), 11, _SKIN),
        _line([(head_x + 9, head_y + 5), (head_x - 10, head_y + 5), (head_x - 19, head_y)], colour, 4),
        svg.element("circle", cx=head_x + 5, cy=head_y - 1, r=1.7, fill=_OUTLINE),
        *_limb(shoulder, pose.front_arm, colour, 8),
    ]
    if fighter["state"].startswith("blocking"):
        top = pose.neck[1] + 24
        parts.append(_line([(22, top), (30, top - 16), (30, top - 40), (22, top - 56)], "#2f8fe0", 4))
    elif fighter["state"] == "hit":
        rays = [((16, 80), (24, 92)), ((20, 74), (34, 78)), ((19, 66), (30, 58)), ((9, 83), (9, 96))]
        parts += [_line(list(ray), "#f59f00", 3) for ray in rays]
    place = f"translate({x:g} {ground - fighter['y']:g}) scale({fighter['facing']} -1)"
    return [svg.element("g", *parts, transform=place, stroke_linecap="round", stroke_linejoin="round")]


def _pose(fighter: FighterSeen) -> Pose:
    if not fighter["attack"]:
        return _POSES.get(fighter["state"].replace("blocking", "guarding"), _STAND)
    attack = ATTACKS[fighter["attack"]]
    base = _JUMP if attack.kind == "air" else _CROUCH if attack.crouched else _STAND
    frame, last_active = fighter["frame"], attack.last_active
    if frame < attack.startup:
        out = 0.4 * frame / attack.startup
    else:
        out = 1 if frame <= last_active else 0.85 * (1 - (frame - last_active) / (attack.recovery + 1))
    return _between(base, _extended(attack, base), out)


def _extended(attack: Attack, base: Pose) -> Pose:
    """The limb ends where the attack reaches the opponent's body."""
    tip = max(attack.reach - BODY * 0.6, 36)
    hip, neck = base.hip, base.neck
    if attack.rise or attack.name == "crouching high punch":
        return _STAND._replace(front_arm=((15, 94), (20, 118)), front_leg=((17, 42), (11, 20)))
    if attack.speed or attack.kind == "throw":
        return base._replace(neck=(10, 72), front_arm=((24, 60), (40, 56)), back_arm=((18, 52), (38, 46)))
    if "kick" in attack.name or attack.dash[0]:
        height = 4 if attack.kind == "air" else max(5, sum(attack.band) / 2 - 6)
        leg = ((tip / 2 + 5, (hip[1] + height) / 2 + 3), (tip, height))
        return base._replace(hip=(hip[0] + 14, hip[1]), neck=(neck[0] - 8, neck[1] - 2), front_leg=leg)
    height = neck[1] - (26 if attack.guard == "high" else 4)
    return base._replace(neck=(neck[0] + 10, neck[1]), front_arm=((tip / 2 + 6, neck[1] - 5), (tip, height)))


def _between(start: Pose, end: Pose, share: float) -> Pose:
    def point(a: Point, b: Point) -> Point:
        return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share

    limbs = [(point(a[0], b[0]), point(a[1], b[1])) for a, b in zip(start[2:], end[2:], strict=True)]
    return Pose(point(start.hip, end.hip), point(start.neck, end.neck), *limbs)


def _limb(root: Point, limb: Limb, colour: str, width: int) -> list[str]:
    return [*_stroke([root, *limb], colour, width), _disc(limb[1], 5.5, _SKIN)]


def _stroke(points: list[Point], colour: str, width: int) -> list[str]:
    return [_line(points, _OUTLINE, width + 3), _line(points, colour, width)]


def _line(points: list[Point], colour: str, width: int) -> str:
    written = " ".join(f"{x:.0f},{y:.0f}" for x, y in points)
    return svg.element("polyline", points=written, fill="none", stroke=colour, stroke_width=width)


def _disc(middle: Point, radius: float, fill: str) -> str:
    return svg.element("circle", cx=middle[0], cy=middle[1], r=radius, fill=fill, stroke=_OUTLINE, stroke_width=1.5)
