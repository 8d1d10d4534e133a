"""The rules as players read them, built from the tables that the simulator uses."""

from games.streetfight3 import frame_data as data
from games.streetfight3.engine import BUTTONS, FPS, FULL_HEALTH, REACTION
from games.streetfight3.moves import MOVES
from games.streetfight3.settings import StreetFightSettings

HINTS = """\
- Compare the distance with a move's reach before you attack. A miss leaves you open until the move ends.
- When the opponent is busy, use the strongest move that is in time: "out on frame 10" beats "busy for 10 frames".
- When both are free, look for a habit in what the opponent has done at this range, and answer it. Vary your own play.
- Meet a jump with Megapunch. Answer a fireball with a block, a parry, or Jump Closer followed by High Kick.
- Spend meter on a sure hit: a blocked super is punished hard."""

_JUMP = data.JUMP_DRIFT * (data.JUMP_FRAMES - data.JUMP_TAKE_OFF)
_ABOUT = {
    "Move Closer": f"walk {data.WALK_FORWARD * MOVES['Move Closer'].frames:g} forward",
    "Move Away": f"walk {data.WALK_BACK * MOVES['Move Away'].frames:g} back, blocking high",
    "Jump Closer": f"jump {_JUMP} forward",
    "Jump Away": f"jump {_JUMP} back",
    "Jump Up": "jump on the spot",
    "Block High": "block standing, and walk back while nothing threatens",
    "Block Low": "block crouching",
    "Crouch": "duck without blocking",
    "Parry High": f"parry any attack but a low one or a throw on frames 1-{data.PARRY_WINDOW}",
    "Parry Low": f"crouch, and parry a low attack on frames 1-{data.PARRY_WINDOW}",
}
_UNPAID = {
    "Megafireball": "Fireball",
    "Super attack 2": "Megapunch",
    "Super attack 3": "a slow Fireball",
    "Super attack 4": "a slow Low Kick",
}


def rules(settings: StreetFightSettings) -> str:
    match = "The match is one round."
    if settings.rounds_to_win > 1:
        match = f"The match goes to whoever wins more of at most {settings.most_rounds} rounds; meter carries over."
    engine = "This is a simulator of the game, and the figures below are exact."
    if settings.engine == "diambra":
        engine = (
            "This is the arcade game, Ken against Ken. Of the moves that cost meter, rely only on Super attack "
            "4. The figures below are estimates, throws are quicker, and a move is lost if you are hit as it starts."
        )
    air = "; ".join(
        f"{name} {attack.damage}, {attack.reach}"
        for name, move in MOVES.items()
        if move.works_in_the_air and (attack := data.JUMPING[BUTTONS[move.steps[0][1]]])
    )
    moves = "\n".join(f"- {name}: {explain(name)}" for name in MOVES)
    return f"""\
Two equal fighters, Red and Green, each start a round with {FULL_HEALTH} health. A round is won by bringing the other \
to 0, or by having more health after {settings.round_seconds} seconds. {match} You are also scored by your margin: \
the health that you have left, less the opponent's.
{engine} Time is in frames, {FPS} to the second. Distance is in pixels between the fighters' middles, {data.BODY} when \
they touch. Up to {data.RANGES["close"]} is close range, and up to {data.RANGES["middle"]} is middle range. Walls stop \
you at both ends of the stage. Directions follow the opponent, whichever side they are on.

{_choosing(settings)}

A quick attack beats a throw, a throw beats a block or a parry, and a block or the right parry beats an attack.
- An attack connects if the opponent is within its reach when it comes out. A punch or kick that is out can itself \
be hit from further off, by half of its reach over {data.BODY}. Being hit cancels your attack and stuns you. Attacks \
that connect together both hit. A hit or a block pushes the target back {data.PUSH}.
- You block only during Block High, Block Low and Move Away. Low attacks must be blocked low; jumping attacks and the \
overhead must be blocked high. A blocked special move still does an eighth of its damage.
- A parry that succeeds costs no health and frees you at once. Unless it met a fireball, the attacker staggers, open, \
for {data.STAGGER_FRAMES} frames. One that fails leaves you open until it ends.
- A throw misses someone who is in the air, stunned, or was stunned or down in the last {data.THROW_GRACE} frames. It \
fails if their attack or throw connects in the same frame.
- A knock-down, or any hit in the air, pushes a fighter back {data.KNOCK_BACK} and puts them down for \
{data.DOWN_FRAMES} frames, in which they cannot be hit.
- A jump can clear a fireball, but cannot block. One of the six plain punches and kicks listed straight after a jump \
is part of it, and comes out on about frame 30, on the way down. Their damage and reach in the air: {air}. In their \
names Low, Medium and High mean strength, not height.
- You can have one fireball in flight; a second comes out as a Medium Punch. Two that meet cancel, but an EX one \
beats a plain one.
- Attacking, hitting and being hit fill your meter, up to {data.FULL_METER}.
- The log gives the time at which a move could be recognised, which is after it began.

Moves. "On block -6" means that a blocker is free 6 frames before you, and "on hit" likewise.
{moves}"""


def _choosing(settings: StreetFightSettings) -> str:
    rest = "whatever happens meanwhile. Then you are asked again."
    if settings.exchanges:
        rest = (
            "until either player is asked again, which drops the moves that have not begun. So a later move is played "
            f"only while the opponent has moves left too, or is busy for {REACTION} frames or more."
        )
    clock = "The fight is paused while you think."
    if settings.asynch_mode:
        clock = (
            "The fight goes on while you think, so expect it to have moved on by as long as your last reply took; you "
            "may be asked that much sooner. Meanwhile your fighter stands open, unless your list ended with Block High "
            "or Block Low. That block is held until your reply arrives, and at the end of a longer list it takes no "
            "time, is never dropped and is not logged. An opening may be gone before you answer, so list the "
            "punishment beforehand."
        )
    return f"""\
You give a list of 1 to {settings.max_moves} moves. They are played in order, each as soon as your fighter is free, \
{rest} You never see the opponent's list, and you are not asked until their latest move is over or {REACTION} frames \
old, nor until their blow or throw has connected or missed. Until then you stand, or keep up a block. If they have no \
moves left and will be free within {REACTION} frames, they are asked with you, and you both choose blind. {clock}"""


def explain(label: str) -> str:
    move = MOVES.get(label)
    if move is None:
        return ""
    attack = move.attack
    if attack is None:
        return f"{_ABOUT[label]}; lasts {move.frames}."
    reach = f"flies {attack.speed} a frame" if attack.speed else f"reach {attack.reach}"
    facts = {
        attack.name: attack.name != label.lower(),
        f"costs {attack.cost} meter (without it, {_UNPAID.get(label)})": attack.cost > 0,
        f"damage {attack.damage}": True,
        reach + (f" plus {attack.travel} that it carries you" if attack.travel else ""): True,
        f"out on frame {move.hits_after}": True,
        f"lasts {move.frames}": True,
        f"on block {attack.on_block:+}": attack.kind != "throw",
        f"on hit {attack.on_hit or 0:+}": attack.on_hit is not None,
        "low": attack.guard == "low",
        "knocks down": attack.on_hit is None,
        "misses a crouching opponent": attack.band[0] > data.CROUCHING_HEIGHT,
        "good against jumps": attack.band[1] > data.STANDING_HEIGHT,
        f"cannot be hit on frames {move.lead + 1}-{move.lead + attack.invulnerable}": attack.invulnerable > 0,
    }
    return ", ".join(fact for fact, holds in facts.items() if holds) + "."
