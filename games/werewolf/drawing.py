"""A snapshot as a picture: the table on the left, the story and the latest speeches on the right."""

import math
from collections.abc import Collection, Iterator, Sequence

from games import svg
from games.werewolf.knowledge import RoundSnapshot, WerewolfSnapshot
from games.werewolf.settings import DOCTOR, SEER, VILLAGE, VILLAGER, WEREWOLF

WIDTH, HEIGHT = 1000, 640
CENTRE_X, CENTRE_Y, RING = 310, 340, 208
PANEL = 630
TEXT_WIDTH = WIDTH - PANEL - 24
STORY_ROWS = 5
INK, MUTED, GOLD, BLOOD = "#1c2330", "#6b7385", "#e0a526", "#c0392b"
COLOURS = {SEER: "#7a55c7", DOCTOR: "#1f9a78", VILLAGER: "#3f7cc4", WEREWOLF: BLOOD, None: "#8b93a5"}
_HEADINGS = {"night": "the village sleeps", "bid": "bidding for the floor", "speak": "debate", "vote": "the vote"}
# Each emblem is a path within 20 units of the origin.
_EMBLEMS = {
    WEREWOLF: "M-15-17L-5-8H5L15-17L16 2L0 18L-16 2ZM-10-2L-3 3L-9 3ZM10-2L3 3L9 3Z",
    SEER: "M-19 0Q0-21 19 0Q0 21-19 0ZM-6 0A6 6 0 1 0 6 0A6 6 0 1 0-6 0Z",
    DOCTOR: "M-5-15H5V-5H15V5H5V15H-5V5H-15V-5H-5Z",
    VILLAGER: "M0-17L17-1H12V14H4V4H-4V14H-12V-1H-17Z",
    None: "M-7-8A7 7 0 1 0 7-8A7 7 0 1 0-7-8ZM-14 15Q-14 2 0 2Q14 2 14 15Z",
}


def draw(known: WerewolfSnapshot) -> str:
    night = known["phase"] == "night"
    sky, ink = ("#1b2340", "#eef0f8") if night else ("#f4ecd9", INK)
    parts = [
        svg.rect(0, 0, PANEL - 10, HEIGHT, sky),
        svg.element("circle", cx=CENTRE_X, cy=CENTRE_Y, r=RING, fill="#252f54" if night else "#eadfc4"),
        svg.element("circle", cx=36, cy=34, r=16, fill="#f2e9c4" if night else GOLD),
        svg.element("circle", cx=44, cy=29, r=14, fill=sky) if night else "",
        svg.text(64, 41, _heading(known), 21, ink, font_weight="bold"),
        *_arrows(known, ink),
        *(part for seat in range(len(known["names"])) for part in _player(known, seat, ink, sky)),
        *_story(known),
        *_chat(known),
    ]
    return svg.document(WIDTH, HEIGHT, parts, "#fbfaf6")


def _heading(known: WerewolfSnapshot) -> str:
    if known["phase"] != "over":
        time = "Night" if known["phase"] == "night" else "Day"
        return f"{time} {len(known['rounds'])} of at most {known['max_rounds']}: {_HEADINGS[known['phase']]}"
    if known["winner"] is None:
        return "A draw at the round limit"
    return "The village wins" if known["winner"] == VILLAGE else "The wolves win"


def _place(known: WerewolfSnapshot, seat: int) -> tuple[float, float]:
    angle = 2 * math.pi * seat / len(known["names"])
    return CENTRE_X + RING * math.sin(angle), CENTRE_Y - RING * math.cos(angle)


def _player(known: WerewolfSnapshot, seat: int, ink: str, sky: str) -> Iterator[str]:
    (x, y), role = _place(known, seat), known["roles"][seat]
    scale = 1 if len(known["names"]) <= 11 else 0.7
    radius, alive = 30 * scale, seat in known["living"]
    if seat == known["speaker"]:
        yield svg.element("circle", cx=x, cy=y, r=radius + 6, fill="none", stroke=GOLD, stroke_width=5)
    yield svg.element("circle", cx=x, cy=y, r=radius, fill=COLOURS[role], opacity=1 if alive else 0.35)
    where = f"translate({x:.1f} {y:.1f}) scale({scale})"
    yield svg.element("path", d=_EMBLEMS[role], fill="#fff", fill_rule="evenodd", transform=where)
    yield svg.element("circle", cx=x, cy=y, r=radius + 5, fill="none", data_option=known["names"][seat])
    if not alive:
        yield svg.element("path", d="M-24 24L24-24", stroke=ink, stroke_width=3, transform=where)
    claims = [said["claim"] for past in known["rounds"] for said in past["statements"] if said["by"] == seat]
    claim = next(filter(None, reversed(claims)), None)
    name = svg.wrapped(known["names"][seat], 100, 16)[0] + (" (you)" if seat == known["seat"] else "")
    facts = list(filter(None, [role, claim and f"claims {claim}"]))
    about, anchor = [", ".join(facts)], "middle"
    if scale == 1 and abs(x - CENTRE_X) > 0.9 * RING:  # A neighbour's arrow would end under centred words.
        about, anchor = facts, "start" if x > CENTRE_X else "end"
    top = y - radius - 11 - 15 * max(1, len(about)) if y < CENTRE_Y - 1 else y + radius + 21
    # An outline keeps the words legible where an arrow passes under them.
    outlined = {"text_anchor": anchor, "stroke": sky, "stroke_linejoin": "round", "paint_order": "stroke"}
    yield svg.text(x, top, name, 16 * scale**0.5, ink, font_weight="bold", stroke_width=5, **outlined)
    for row, words in enumerate(about, 1):
        yield svg.text(
            x, top + 15 * row, words, 13 if scale == 1 else 12, ink, fill_opacity=0.8, stroke_width=5, **outlined
        )


def _latest_day(known: WerewolfSnapshot) -> RoundSnapshot:
    return next((past for past in reversed(known["rounds"]) if past["dawned"]), known["rounds"][0])


def _arrows(known: WerewolfSnapshot, ink: str) -> Iterator[str]:
    """Today's accusations; once the vote is in, the ballots that the viewer knows."""
    day = _latest_day(known)
    accusations = {said["by"]: said["accused"] for said in day["statements"] if said["accused"] is not None}
    pairs: Collection[Sequence[int]] = day["votes"] if day["voted"] else accusations.items()
    colour = GOLD if day["voted"] else BLOOD
    for source, target in pairs:
        (x, y), (to_x, to_y) = _place(known, source), _place(known, target)
        end = math.hypot(to_x - x, to_y - y) - 38
        turn = f"translate({x:.1f} {y:.1f}) rotate({math.degrees(math.atan2(to_y - y, to_x - x)):.1f})"
        shape = f"M34 2H{end - 12:.0f}V-3L{end:.0f} 3L{end - 12:.0f} 9V4H34Z"
        yield svg.element("path", d=shape, fill=colour, transform=turn)
    if pairs:
        yield svg.text(20, HEIGHT - 14, f"Arrows: {'the last votes' if day['voted'] else 'accusations'}", 13, ink)


def _story(known: WerewolfSnapshot) -> Iterator[str]:
    yield svg.text(PANEL + 5, 36, "So far", 17, font_weight="bold")
    dawned = [(number, past) for number, past in enumerate(known["rounds"], 1) if past["dawned"]]
    for row, (number, past) in enumerate(dawned[-STORY_ROWS:]):
        public, secret = _round_in_words(known["names"], past)
        yield svg.text(PANEL + 5, 60 + 36 * row, svg.wrapped(f"{number}. {public}", TEXT_WIDTH, 14)[0], 14)
        yield svg.text(PANEL + 20, 76 + 36 * row, "".join(svg.wrapped(secret, TEXT_WIDTH, 12)), 12, MUTED)


def _round_in_words(names: list[str], past: RoundSnapshot) -> tuple[str, str]:
    def who(seat: int | None) -> str:
        return "Nobody" if seat is None else names[seat]

    secrets = [] if past["attacked"] is None else [f"{who(past['attacked'])} attacked"]
    secrets += [f"{who(target)} protected" for _, target in past["protected"]]
    secrets += [f"{who(target)} investigated" for _, target in past["investigated"]]
    exile = f" {who(past['exiled'])} exiled." if past["voted"] else ""
    return f"{who(past['killed'])} killed.{exile}", ", ".join(secrets)


def _chat(known: WerewolfSnapshot) -> Iterator[str]:
    """As many of the latest speeches as fit."""
    top = 255
    yield svg.text(PANEL + 5, top, "Debate", 17, font_weight="bold")
    statements = _latest_day(known)["statements"]
    bubbles: list[tuple[str, list[str]]] = []
    room = HEIGHT - top - 16
    for message, said in zip(reversed(known["chat"]), reversed(statements), strict=True):
        lines = svg.wrapped(message["text"], TEXT_WIDTH, 13, 4)
        room -= 32 + 15 * len(lines)
        if room < 0:
            break
        stated = [f"claims {said['claim']}"] if said["claim"] else []
        stated += [] if said["accused"] is None else [f"accuses {known['names'][said['accused']]}"]
        bubbles.insert(0, (" ".join([message["from"], ", ".join(stated)]), lines))
    y = top + 10
    for heading, lines in bubbles:
        yield svg.rect(PANEL, y, WIDTH - PANEL - 10, 26 + 15 * len(lines), "#efece2", rx=7)
        yield svg.text(PANEL + 9, y + 17, svg.wrapped(heading, TEXT_WIDTH, 13)[0], 13, font_weight="bold")
        yield from (svg.text(PANEL + 9, y + 33 + 15 * row, line, 13) for row, line in enumerate(lines))
        y += 32 + 15 * len(lines)
