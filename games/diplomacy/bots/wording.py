"""What the scripted powers write. Every character draws from the same phrases, so style gives nothing away."""

from random import Random

from games.diplomacy.asking import ACCEPT, LEAVE, PROPOSE
from games.diplomacy.board import NAMES
from games.diplomacy.pacts import ALLIANCE, PEACE, SUPPORTS, Pact
from games.diplomacy.position import parsed

RECORD, WAR, PLANS = "record", "war", "plans"
NO_TRUCE, NEEDLESS, DEBT, PESTERING, COST = "no truce", "needless", "debt", "pestering", "cost"
"""The reasons for declining an offer."""

_TERMS = {
    ALLIANCE: ("an alliance", "a lasting alliance", "an alliance between us"),
    PEACE: ("a truce", "a year of peace", "a pact of non-aggression"),
}
_ZONE = ("keeping {} empty", "leaving {} alone", "a buffer in {}")
_HELP = ("{} support in {}", "{} help in {}", "{} backing in {}")
_SENTENCES = {
    PROPOSE: ("What do you say to {}?", "I propose {}.", "We would both gain from {}.", "Think about {}."),
    ACCEPT: ("I agree to {}.", "Yes to {}.", "Very well: {}.", "I am glad of {}."),
    LEAVE: ("I must end {} after this season.", "I give notice: I have no more use for {}."),
    RECORD: ("With your record, I cannot agree to {}.", "You have broken your word before, so no to {}."),
    WAR: ("You have just moved against me, so no to {}.", "Stop attacking me before you speak of {}."),
    NO_TRUCE: ("Make peace with me before you ask for {}.", "We have no truce, so no to {}."),
    NEEDLESS: ("You have units enough without {}.", "You do not need {}."),
    DEBT: ("Return my favours before you ask for {}.", "You owe me support already, so no to {}."),
    PESTERING: ("You ask too much. No to {}, or to any other.", "I am tired of your requests, so no to {}."),
    COST: ("I cannot afford {}.", "It would cost me too much to agree to {}."),
    PLANS: ("I have other plans than {}.", "No to {}, for now.", "I see nothing for me in {}."),
}
_ASSURANCES = ("You have my word.", "I keep my promises.", "Count on me.", "Do not let me down.", "", "", "")


def sentence(pact: Pact, act: str, speaker: str, rng: Random) -> str:
    if pact.kind in SUPPORTS:
        whose = "my" if pact.giver == speaker else "your"
        terms = rng.choice(_HELP).format(whose, NAMES[parsed(pact.subject).aim])
    else:
        terms = rng.choice(_TERMS.get(pact.kind, _ZONE)).format(NAMES.get(pact.subject))
    assurance = rng.choice(_ASSURANCES) if act in (PROPOSE, ACCEPT) else ""
    return f"{rng.choice(_SENTENCES[act]).format(terms)} {assurance}".rstrip()
