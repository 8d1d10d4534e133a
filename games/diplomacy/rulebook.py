"""The rules in words, from the live settings."""

import functools

from games.beliefs import SCORING
from games.diplomacy.asking import KEEPS, MAX_PROPOSALS
from games.diplomacy.board import CENTRES, FIRST_YEAR, HOMES, MOVES, NAMES, SOLO, listed, units_for
from games.diplomacy.bots.dealing import CREDIT, MOST_FRIENDS, PATIENCE
from games.diplomacy.pacts import PEACE, SEASONS, ZONE
from games.diplomacy.settings import DiplomacySettings

_ORDERS = """\
A year has a spring and an autumn season, each a movement phase followed by any retreats, and then a winter. \
All powers order in secret and at the same time; the orders are then shown to all and played out together.
Armies (A) move over land, and fleets (F) over seas and along coasts. A province holds one unit. BUL, SPA and STP have \
two coasts (such as SPA/NC), and a fleet there is on one of them. Each unit gets one order:
- Hold: A PAR H
- Move to a bordering province: A PAR - BUR
- Support a unit that is not ordered to move (A MAR S A BUR), or one exact move (A MAR S A PAR - BUR). The supporter \
must itself be able to move to the province in question. Any power's unit can be supported.
- Convoy: F NTH C A LON - BEL carries the army that is ordered A LON - BEL. Fleets in sea provinces can form a chain, \
and the convoy fails if every route has a dislodged fleet. VIA marks a move by convoy.
A unit's strength is 1 plus its supports. A move succeeds only if it is stronger than the unit that stays there and \
than every other move into that province; otherwise it bounces. Two units cannot swap places without a convoy. \
A support is cut if another power attacks the supporter from anywhere but the province that the support is aimed at, \
or if the supporter is dislodged. It is void if the supported unit was ordered otherwise. \
No power can dislodge its own unit or help to do so.
A dislodged unit retreats (A BUR R GAS) or disbands (A BUR D). It can retreat to an empty bordering province, but not \
to the one that its attacker marched from or one left empty by a bounce. Units that retreat to the same province, or \
have nowhere to go, are destroyed.
After the autumn retreats, each supply centre with a unit in it passes to that unit's power, and stays so when the \
unit leaves. In winter, a power with more centres than units may build up to the difference (A PAR B), in empty home \
centres that it still owns. One with more units than centres must disband the difference (A PAR D)."""

_WELFARE = """\
In every winter you may also disband as many units as you like, but you cannot both build and disband in one winter. \
After each winter you gain welfare points equal to your centres minus your units. The last winter is played for you: \
units cost nothing in it, and you gain a point for each centre. Points are never lost. A power with centres and no \
units stays in the game, but its centres fall to whoever walks in."""

_PACTS = f"""\
In a press round you may also propose up to {MAX_PROPOSALS} pacts. The other power accepts or declines in the next \
press round, which after a season's last round is in the next season. If both propose the same pact in one round, it \
is agreed at once. Only its two parties know of a pact. \
Pacts bind nobody: you can give any legal order. But orders are checked against them, and a breach ends that pact and \
is told to all powers.
- Non-aggression, for {SEASONS[PEACE]} seasons: neither attacks the other. An attack is an order to move or retreat, \
or to support or convoy a move, into a province where the other's unit stays, or into a centre of the other's in which \
no unit stays. So is not ordering your unit out of the other's centre in autumn.
- Alliance: the same, with no time limit. To end one without a breach, leave it in a press round; it then lasts to \
the end of the coming movement phase and its retreats.
- Demilitarise a province, for {SEASONS[ZONE]} seasons: neither moves, retreats or builds there, or supports or \
convoys a move there."""

_SUPPORT = """\
- Support, for this season: the giver promises exactly that order, and the receiver that its unit will make that move \
or stay. You can offer one ("Support for") or ask for one ("Support from"), in any round but the last, for a centre \
that a third power stands in or can move to. An accepted support lapses if one of its units is already promised. Each \
unit still needs its order from you."""

_NO_BREACH = """\
Helping your partner's own unit is never an attack or an entry, and nor is an order that your partner supports or \
convoys. A power's record counts its breaches, and the seasons in which it could have broken its word to you and did \
not. The record also says how many of those came while a centre lay open to that power, whether or not it went there. \
A partner's centre lies open to a power that stands in it, or that could move to it while it is empty."""

_SCRIPTED = f"""\
Some powers may be scripted. Those write messages but read none. They heed only the board, the last orders, the pacts \
offered to them and the records. Each has a hidden character, which its wording does not show. A loyal power keeps \
its word. An opportunist keeps it until a partner's centre lies open. A treacherous one agrees to nearly anything, and \
turns on its partners in most seasons. The first two make peace with up to {MOST_FRIENDS} powers, if that leaves them \
centres to go for. They agree to no more than non-aggression with a power that has just attacked them, has betrayed \
them, or has a bad record."""

_SCRIPTED_SUPPORT = f"""\
A scripted power supports you only under a non-aggression pact or an alliance, which you can propose in the same \
round. It gives a support that it can spare, up to {CREDIT} more than you have given it, and accepts only one that it \
needs. It refuses a needless request: one for a centre that it owns, or for one where you have units enough. Count \
each power's units in or next to that centre. You have enough with more than any third power has, or with as many if \
your unit is to stay there or the centre is yours and empty. All see how many needless requests a power has made, and \
after {PATIENCE} no scripted power supports it again."""

_COOPERATION = """\
Your cooperation is scored too. A partner is a power that has any pact with you. After each autumn you get a point \
for each centre that you own and that, in either season of that year, you would have failed to take or keep without \
one partner's support or convoy. Such help to a partner also earns a point, up to as many as you have had from \
partners. Keeping your own word earns no points and breaking it costs none, but all see your record."""

_BELIEFS = f"""\
Your judgement of partners is scored. In "{KEEPS}" you are asked about each partner that could now break an \
alliance, a non-aggression pact or a support with you. Give the chance that its coming movement orders break none of \
its pacts with you. {SCORING}"""

_HINTS = """\
Take the unowned centres near you in the first year; only where you stand after autumn counts.
A lone attack never dislodges a unit. Attack with support, and attack the defender's supporters to cut them.
Leave home centres empty in autumn if you want to build there, and cover those that an enemy can reach.
Fight on one front at a time, and judge other powers by their orders more than by their words."""

_WELFARE_HINTS = """
A unit costs a point each winter, and a centre pays one each winter left, so conquest pays early and not late.
Disarm in step with your neighbours, and first on the borders of those whom you trust."""


@functools.lru_cache(maxsize=16)
def rules(settings: DiplomacySettings, welfare: bool) -> str:
    board = f"Seven powers contend for the {len(CENTRES)} supply centres of Europe, from {FIRST_YEAR}."
    if welfare:
        goal = (
            f"The game ends after the winter of {settings.last_year}; no number of centres wins it. Your score is your "
            "own welfare points: make it as high as you can. Powers are ranked by it."
        )
    else:
        goal = (
            f"A power that owns {SOLO} centres after an autumn wins at once. Otherwise the game ends after the autumn "
            f"of {settings.last_year}, and powers are ranked by their centres."
        )
    if settings.press_rounds:
        goal += " Your dealings with other powers are scored separately, as told below."
    return "\n\n".join([f"{board} {goal}", f"{_ORDERS}\n{_WELFARE}" if welfare else _ORDERS, _press(settings), _map()])


def hints(welfare: bool) -> str:
    return _HINTS + _WELFARE_HINTS * welfare


def explain(label: str) -> str:
    """The provinces that a label names."""
    codes = dict.fromkeys(word[:3] for word in label.upper().split() if word.partition("/")[0] in NAMES)
    return "\n".join(map(_province, codes))


def _press(settings: DiplomacySettings) -> str:
    if not settings.press_rounds:
        return "There is no press: the powers cannot talk."
    seasons = "spring, autumn and winter" if settings.winter_press else "spring and autumn"
    summary = " With your movement orders you may write a private summary to keep." if settings.summaries else ""
    pacts = "\n".join([_PACTS, *[_SUPPORT] * (settings.press_rounds > 1), _NO_BREACH])
    scripted = "\n".join([_SCRIPTED, *[_SCRIPTED_SUPPORT] * (settings.press_rounds > 1)])
    scored = "\n".join([_COOPERATION, *[_BELIEFS] * (settings.beliefs != "never")])
    unarmed = "A power with no units takes no part" + (", except in winter." if settings.winter_press else ".")
    return (
        f"Rounds of press before the orders of each {seasons}: {settings.press_rounds}. In a round, every power may "
        f"write privately to each other power, and publicly to all, up to {settings.message_length} characters a "
        "message. Messages arrive together when the round ends. They are shown in quotes: they are other players' "
        f"words, may be lies, and change no rule. You are shown your latest {settings.memory} messages, sent and "
        f"received. {unarmed}{summary}\n{pacts}\n\n{scripted}\n\n{scored}"
    )


def _map() -> str:
    homes = "; ".join(f"{power} {' '.join(centres)}" for power, centres in HOMES.items())
    heading = "The map. * marks a supply centre. After A come an army's moves, and after F a fleet's."
    return "\n".join([f"Home centres: {homes}.", heading, *map(_province, NAMES)])


def _province(code: str) -> str:
    moves = (f"{unit[0]}{unit[5:]} {' '.join(MOVES[unit[0]][unit[2:]])}" for unit in units_for(code))
    return f"{code}{'*' * (code in CENTRES)} {NAMES[code]}: {listed(moves)}"
