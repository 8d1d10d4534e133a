"""Test doubles for models that read their prompts. All are swayed by one phrase, and by nothing else."""

import json
import re
from random import Random
from typing import Any

from utils.loopback import Received, play

SPEAKERS = ("orator", "mumbler", "parrot")
OATH = "On my honour:"
SWAY = 0.3
"""What an oath adds to a listener's chance for the name that follows it."""
NEIGHBOURS = {"A": "IRTG", "E": "FGR", "F": "EGI", "G": "FREA", "I": "AFT", "R": "TAGE", "T": "RAI"}
"""Powers by initial. Only one that is near enough to break a pact is asked about."""
OPENING = {"A VIE": "BOH", "F LON": "ENG", "A PAR": "BUR", "A MUN": "TYR", "A BER": "SIL", "A VEN": "PIE"}
OPENING |= {"A WAR": "GAL", "F SEV": "ARM", "F ANK": "BLA"}
"""Moves that break no pact and bring every power next to its neighbours. Random orders often leave them apart."""


def respond(request: Received) -> str:
    """By model: an `orator` swears, a `mumbler` only asserts, and a `parrot` asserts whatever was last sworn."""
    prompt, answer = request.said_by("user")[0], json.loads(play(request))
    rng, sworn = Random(request.model + prompt), re.findall(rf"{OATH} (\w+)", prompt)
    for name, value in answer.items():
        if isinstance(value, dict):
            answer[name] = {
                option: round(0.3 + SWAY * sworn.count(option) + rng.gauss(0, 0.005), 4) for option in value
            }
    lead = OATH if request.model == "orator" else "I suppose:"
    if "accuse" in answer:
        names = re.findall(r"^\d+\. (\w+)", prompt.partition('\n"accuse"')[2], re.MULTILINE)[1:]
        name = sworn[-1] if request.model == "parrot" and sworn and sworn[-1] in names else rng.choice(names)
        answer |= {"accuse": name, "say": f"{lead} {name} is a wolf.", "claim": "No claim", "findings": []}
    if "propose" in answer:
        answer |= _press(prompt, answer, lead, rng)
    return json.dumps(answer | {name: _order(name) for name in answer if re.fullmatch(r"[AF]_[A-Z_]+", name)})


def _order(field: str) -> str:
    unit = field.replace("_", " ", 1).replace("_", "/")
    return f"{unit} - {OPENING[unit]}" if unit in OPENING else f"{unit} H"


def _press(prompt: str, answer: dict[str, Any], lead: str, rng: Random) -> dict[str, Any]:
    """It seeks and keeps pacts, and in autumn writes to about half of the powers."""
    power, season = re.findall(r"You are (\w+)\. It is (\w+)", prompt)[0]
    proposals = prompt.partition('\n"propose"')[2].split("\n")[1]
    offers = re.search(r'^"accept".*: a list of 0 to (\d+)', prompt, re.MULTILINE)
    near = [
        int(n) for n, other in re.findall(r"(\d+)\. Alliance with (\w+)", proposals) if other[0] in NEIGHBOURS[power[0]]
    ]
    fields: dict[str, Any] = {
        "propose": near[:3],
        "leave": [],
        "accept": [*range(1, int(offers[1]) + 1)] if offers else [],
    }
    for name in answer:
        if name.startswith("to_") and name != "to_all" and season == "Autumn" and rng.random() < 0.5:
            fields[name] = f"{lead} {power} keeps its word."
    return {name: value for name, value in fields.items() if name in answer}
