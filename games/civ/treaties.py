"""Dealings with a rival. Its ruler answers a proposal at once."""

import re
from functools import partial

from games.civ.freeciv.world import World
from games.civ.realm import Order, Realm

NOTHING, ACCEPT, REJECT = "nothing", "accept the offer", "reject the offer"
_TECH, _GOLD, _MAP, _CEASE_FIRE, _PEACE, _ALLIANCE = 0, 1, 2, 5, 6, 7
_PACTS = {_CEASE_FIRE: "cease-fire", _PEACE: "peace", _ALLIANCE: "alliance"}
_GIFTS = {_MAP: "a map", 3: "a sea map", 4: "a city", 8: "shared vision", 9: "an embassy"}
_OPEN_TO = {
    "war": (_CEASE_FIRE,),
    "cease-fire": (_PEACE, _ALLIANCE),
    "armistice": (_ALLIANCE,),
    "peace": (_ALLIANCE,),
}
PEACE_WITHIN = 4
"""No ruler makes peace while a cease-fire has more turns than this to run."""
_SPEECH = re.compile(r"\*.+ \(AI\)\* (.+?)(, [^,]+)?[.!]")
_NO_REASON = "This deal was not very good for us"
_GOODWILL = "goodwill grows with turns of peace, and falls with war and with your troops on their land"


def offer(world: World, rival: int) -> str:
    """What this rival has put on the table and agreed to, or nothing."""
    meeting = world.meetings.get(rival)
    if not (meeting and meeting.accepted):
        return ""
    terms = []
    for giver, kind, value in meeting.clauses:
        if kind in _PACTS:
            terms.append(_PACTS[kind])
        else:
            gift = {_GOLD: f"{value} gold", **_GIFTS}.get(kind, "something")
            gift = world.rules.techs[value].name if kind == _TECH else gift
            terms.append(f"{'they' if giver == rival else 'you'} give {gift}")
    return ", ".join(terms)


def treaty_orders(realm: Realm, rival: int) -> list[Order]:
    """The first changes nothing."""
    world = realm.world
    relation = world.relation(rival)
    orders = [Order(NOTHING, "", lambda: None)]
    if terms := offer(world, rival):
        orders = [Order(REJECT, "", partial(leave, realm, rival)), Order(ACCEPT, terms, partial(_sign, realm, rival))]
    if world.can_meet(rival):
        me = world.player_id
        for pact in _OPEN_TO.get(relation, ()):
            if pact != _PEACE or (world.turns_left(rival) or 0) <= PEACE_WITHIN:
                orders.append(Order(f"propose {_PACTS[pact]}", "", partial(_propose, realm, rival, [(me, pact)])))
        if relation != "war":
            orders.append(Order("exchange maps", "", partial(_propose, realm, rival, [(me, _MAP), (rival, _MAP)])))
    if relation != "war":
        label = "leave the alliance" if relation == "alliance" else "declare war"
        orders.append(Order(label, "", partial(_break, realm, rival)))
    return orders


def leave(realm: Realm, rival: int) -> None:
    if rival in realm.world.meetings:
        realm.client.request("end_meeting", other=rival)


def _propose(realm: Realm, rival: int, clauses: list[tuple[int, int]]) -> str | None:
    leave(realm, rival)
    messages = realm.world.messages
    heard = len(messages)
    realm.client.request("meet", other=rival)
    for giver, kind in clauses:
        realm.client.request("add_clause", other=rival, giver=giver, kind=kind)
    if not offer(realm.world, rival):
        leave(realm, rival)
        said = [found[1] for _, message in messages[heard:] if (found := _SPEECH.fullmatch(message))]
        del messages[heard:]
        if reason := next((words for words in said if words != _NO_REASON), None):
            return f'they refused, saying "{reason}"'
        return f"they refused, as they do not like you enough; {_GOODWILL}"
    return _sign(realm, rival)


def _sign(realm: Realm, rival: int) -> str | None:
    world = realm.world
    if not (terms := offer(world, rival)):
        return "the offer was withdrawn"
    pact, before = any(kind in _PACTS for _, kind, _ in world.meetings[rival].clauses), world.relation(rival)
    realm.client.request("accept", other=rival)
    if rival in world.meetings or (pact and world.relation(rival) == before):
        leave(realm, rival)
        return "the treaty could not be concluded"
    realm.tell(f"Agreed with the {world.nation(rival)} ruler: {terms}.")
    return None


def _break(realm: Realm, rival: int) -> str | None:
    before = realm.world.relation(rival)
    leave(realm, rival)
    realm.client.request("break_treaty", other=rival, kind=_CEASE_FIRE)
    return "your senate or the server did not allow it" if realm.world.relation(rival) == before else None
