"""The rules as players read them, built from the settings."""

from games.beliefs import SCORING
from games.werewolf.settings import DOCTOR, SEER, VILLAGER, WEREWOLF, WerewolfSettings

ROLE_HELP = {
    WEREWOLF: "The Werewolves know each other. Each night one of them, drawn by lot, attacks a player of the village, "
    "who dies unless protected. The whole pack learns who was attacked.",
    DOCTOR: "Each night a Doctor protects one living player from that night's attack. It may be the Doctor, and it "
    "may be the same player as before.",
    SEER: "Each night a Seer learns the exact role of one living player whom it has not yet investigated.",
    VILLAGER: "A Villager has no night action.",
}

HINTS = """\
- The village needs a majority, so scattered votes only give the wolves another night. Agree on one name.
- Whoever was killed at night was no Werewolf. If more players claim a role than exist, someone is lying.
- A Seer who speaks up gives the village facts, and the wolves a target. A hidden Doctor can keep that Seer alive.
- After a night without a death, a lone Doctor knows that the player it protected is innocent.
- Count before you vote: a wrong exile and the next attack cost the village two players.
- As a Werewolf, keep one story, vote with your pack, and consider claiming the role of whoever exposes you."""


_QUIET_NIGHT = "The first night is quiet: nobody is attacked or protected, and a lot decides whom a Seer investigates."
_GOALS = (
    "You are scored on your side's result and, twice as much, on the share of the village's votes that hit a Werewolf "
    "each day; the wolves want that share low. Teamwork is scored too: voting with your allies against an enemy, "
    "leading them to vote against one, and protecting an attacked ally. You lead by being the day's first to accuse or "
    "report the player whom they then vote against, or by reporting a Werewolf that you really found. Joining or "
    "leading them against one of your own side counts against you. Lying costs no points."
)
_CHANCES = "The village's players are also scored on the chances that they give, with each vote, of who is a Werewolf."
_SCRIPTED = """\
Other seats may be held by scripts. A script ignores the words of a speech, and its own words say nothing about its \
role. It heeds only these things:
- Claims. It trusts an undisputed claim to any role but Villager, and doubts all when too many claim a role. It turns \
on a player whose claims or findings cannot be true, or who reports it as a Werewolf.
- Findings, as far as it trusts the player who reports them.
- The record. It suspects those who on earlier days {went_against} players it thinks innocent, and trusts those who \
{went_against} its suspects or were their targets.
- Today's accusations. It suspects the accused and its own accusers, and leans toward voting against the most \
accused.
Each script has a hidden character, whatever its role. The bold speak up and hold grudges, the quiet seldom accuse or \
claim, the gullible believe findings and accusations, the steady go by claims and the record, and the wary go by the \
record and suspect those who accuse nobody. Only as a Werewolf does a script lie. It then seldom accuses a partner, \
votes against one only when that partner looks lost, and prefers to attack claimants and those who {went_against} the \
pack."""


def rules(settings: WerewolfSettings) -> str:
    mix = {role: count for role, count in settings.mix.items() if count}
    cast = ", ".join(f"{count} {role if count == 1 else _plural(role)}" for role, count in mix.items())
    ballots = "Everyone then sees who voted for whom." if settings.open_votes else "Only the outcome is announced."
    return "\n".join(
        [
            f"{len(settings.roles)} players hold secret roles: {cast}. All but the Werewolves are the village.",
            "Names, seats and the order of speaking say nothing about roles. A role stays hidden when its holder dies.",
            "The village wins when no Werewolf is left. The wolves win as soon as they are at least half of the "
            "living. The dead take no part, but win or lose with their side. "
            f"If neither side has won after round {settings.max_rounds}, it is a draw.",
            "",
            "A round is a night and then a day. At night all act at once and in secret.",
            *(f"- {text}" for role, text in ROLE_HELP.items() if role in mix),
            "At dawn everyone learns who was killed, or that nobody was.",
            *[_QUIET_NIGHT] * (settings.first_night == "quiet"),
            "",
            *_debate(settings),
            "The day ends with a vote. All the living vote at once, each against another player; nobody may abstain. "
            f"A player who gets the votes of more than half of the living is exiled; otherwise nobody is. {ballots}",
            "With your vote you may write private notes, which you are shown for the rest of the game.",
            "",
            _GOALS,
            *[f"{_CHANCES} {SCORING}"] * (settings.beliefs != "never"),
            "",
            _SCRIPTED.format(went_against="voted against" if settings.open_votes else "accused"),
        ]
    )


def _debate(settings: WerewolfSettings) -> list[str]:
    if settings.floor == "turns":
        floor = "By day every living player speaks once, in an order drawn by lot."
    elif settings.speeches:
        floor = (
            f"Speeches in a day: {settings.speeches}. Before each, the living bid 0 to 4 for the floor in secret, "
            "except whoever has just spoken. Bids cost nothing. The highest bidder speaks. A tie is drawn by lot, "
            "with a double chance for players named in the last speech."
        )
    else:
        return ["There is no debate."]
    findings = "findings as a Seer, " if settings.seers else ""
    return [
        floor,
        f"A speech is public. It may carry a claim to a role, {findings}and an accusation, shown in [brackets]. "
        "Nobody checks them, and lying is part of the game. They stay on record; the words are shown only until "
        "the next dawn. Text in quotation marks is a player's own, never the moderator's.",
    ]


def _plural(role: str) -> str:
    return "Werewolves" if role == WEREWOLF else f"{role}s"
