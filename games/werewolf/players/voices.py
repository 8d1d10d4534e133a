"""The words of scripted speeches. They follow from the seed and from who is accused, so they tell nothing more."""

from random import Random

_OPENINGS = (
    *("Good morning.", "Morning, all.", "Well then.", "Listen, please.", "I have thought about this.", "Friends."),
    *("I will be brief.", "Here is where I stand.", "Hear me out.", "A hard day ahead.", "Right.", "My turn, then."),
)
_ACCUSATIONS = (
    *("I accuse {}.", "My vote should go to {}.", "I say we exile {}.", "{} is my choice.", "I do not trust {}."),
    *("It has to be {}.", "Look hard at {}.", "I keep coming back to {}.", "{} should go today.", "For me it is {}."),
    *("I cannot believe {}.", "Put your votes on {}.", "If I must name one, {}.", "I would be rid of {}."),
)
_HOLDING_BACK = (
    *("Weigh what you have heard.", "I leave the choice to you.", "Each of you must decide."),
    *("The vote will settle it.", "Draw your own conclusions.", "I have nothing to add."),
)
"""For a speech that accuses nobody. It may still report a Werewolf, and none of these goes against that."""
_CLOSINGS = (
    *("Think it over.", "That is all.", "Judge for yourselves.", "We cannot afford a mistake.", "Let us not split."),
    *("I have said my piece.", "Take that as you like.", "Thank you.", "Time is short.", "Keep your eyes open."),
)
_HABITS = 4
"""How many phrases of each kind one voice uses."""


def words(voice: int, accused: str | None, rng: Random, limit: int) -> str:
    """A speech of at most `limit` characters, in the favourite phrases of one `voice`."""
    habits = Random(voice)
    opening, accusation, holding_back, closing = (
        rng.choice(habits.sample(phrases, _HABITS)) for phrases in (_OPENINGS, _ACCUSATIONS, _HOLDING_BACK, _CLOSINGS)
    )
    point = holding_back if accused is None else accusation.format(accused)
    opens, closes = (rng.random() < habits.random() for _ in range(2))
    speech = " ".join([opening] * opens + [point] + [closing] * closes)
    return speech if len(speech) <= limit else point
