"""A snapshot as a picture: the map between a panel for each side."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping

from games.starcraft2.figures import STRUCTURES
from games.starcraft2.report import Enemy, Report, StarCraftSnapshot, army_supply, clock_text
from games.svg import document, element, rect, text, wrapped

WIDTH, HEIGHT = 1100, 690
PANEL, MAP, TOP = 280, 500, 56
LEFT = (WIDTH - MAP) / 2
INK, DIM, CARD, GROUND = "#e8edf5", "#8d9ab0", "#1a2333", "#16261f"
MINERALS, GAS, ALARM = "#6cc8ff", "#63d98b", "#ff6b5e"
COLOURS = ("#4f9dff", "#ffab45")
ROW = 16
ORDER_ROWS = 7


def draw(snapshot: StarCraftSnapshot) -> str:
    title = "StarCraft II (simulator)" if snapshot["simulated"] else "StarCraft II"
    parts = [
        text(12, 34, title, 20, INK),
        text(WIDTH / 2, 32, clock_text(snapshot["clock"]), 26, INK, text_anchor="middle"),
        text(WIDTH - 12, 34, snapshot["ending"], 20, INK, text_anchor="end"),
        rect(LEFT, 42, MAP, 4, CARD),
        rect(LEFT, 42, MAP * min(snapshot["clock"] / snapshot["limit"], 1), 4, DIM),
        *_map(snapshot),
    ]
    for side, report in enumerate(snapshot["sides"]):
        x = (10, WIDTH - PANEL - 10)[side]
        parts += [
            rect(x, TOP, PANEL, HEIGHT - TOP - 10, CARD, rx=8),
            rect(x + 12, TOP + 14, 12, 12, COLOURS[side], rx=3),
        ]
        parts.append(text(x + 32, TOP + 26, snapshot["names"][side] + ("" if report else ", as scouted"), 17, INK))
        if report:
            parts += _own(x + 12, report, snapshot["clock"])
        elif other := snapshot["sides"][1 - side]:
            parts += _scouted(x + 12, other["enemy"])
    parts += _orders(snapshot["orders"][snapshot["seat"] or 0])
    return document(WIDTH, HEIGHT, parts, "#0e141f")


def _own(x: float, report: Report, now: int) -> Iterator[str]:
    used, cap = report["supply"]
    figures = (
        (report["minerals"], f"minerals +{report['income'][0]}", MINERALS),
        (report["gas"], f"gas +{report['income'][1]}", GAS),
        (f"{used}/{cap}", "supply", ALARM if used >= cap else INK),
    )
    for column, (value, caption, colour) in enumerate(figures):
        yield text(x + column * 90, TOP + 58, value, 21, colour)
        yield text(x + column * 90, TOP + 74, caption, 13, DIM)
    making = {f"{_short(name)} {max(due[0] - now, 0)}s": len(due) for name, due in report["making"].items()}
    yield from _section(x, TOP + 102, "Units", report["units"], 6)
    yield from _section(x, TOP + 226, "Buildings", report["structures"], 7)
    yield from _section(x, TOP + 366, "In production", making, 5)
    yield from _section(x, TOP + 474, "Researched", dict.fromkeys(map(_short, report["upgrades"][::-1]), 0), 6)


def _scouted(x: float, enemy: Enemy) -> Iterator[str]:
    seen = enemy["base_seen_at"]
    yield text(x, TOP + 62, "No base seen yet" if seen is None else f"Base last seen at {clock_text(seen)}", 14, DIM)
    yield from _section(x, TOP + 102, "Units", enemy["units"], 6)
    yield from _section(x, TOP + 226, "Buildings", enemy["structures"], 7)
    yield from _section(x, TOP + 366, "In sight", enemy["in_sight"], 10)


def _short(name: str) -> str:
    for padding in ("Protoss", "Upgrade", "Research", "Tech", "Extended", "Attack", "Level", "Gravitic"):
        name = name.replace(padding, "")
    return name


def _section(x: float, y: float, title: str, counts: Mapping[str, int], rows: int) -> Iterator[str]:
    yield text(x, y, title.upper(), 13, DIM, letter_spacing=1)
    entries = [f"{count} {name}" if count else name for name, count in counts.items()]
    if len(entries) > 2 * rows:
        entries[2 * rows - 1 :] = [f"and {len(entries) - 2 * rows + 1} more"]
    for index, entry in enumerate(entries):
        yield text(x + index % 2 * 132, y + 18 + index // 2 * ROW, wrapped(entry, 138, 13)[0], 13, INK)


def _orders(orders: list[list[str]]) -> Iterator[str]:
    """Each failure with its whole reason, and then the rest by what came of them."""
    colours = {"done": GAS, "waiting": DIM, "dropped": DIM}
    counts = {order: f" x{count}" * (count > 1) for order, count in Counter(map(tuple, orders)).items()}
    entries = [(ALARM, f"{label}{times}: {said}") for (label, said), times in counts.items() if said not in colours]
    for outcome, colour in colours.items():
        if labels := [f"{label}{times}" for (label, said), times in counts.items() if said == outcome]:
            entries.append((colour, f"{outcome.capitalize()}: {', '.join(labels)}"))
    rows = [
        ("none" if index else colour, line)
        for colour, words in entries
        for index, line in enumerate(wrapped(words, MAP - 15, 13, 2))
    ]
    if len(rows) > ORDER_ROWS:
        rows[ORDER_ROWS - 1 :] = [("none", f"and {len(rows) - ORDER_ROWS + 1} more lines")]
    for index, (colour, line) in enumerate(rows):
        y = TOP + MAP + 22 + index * ROW
        yield element("circle", cx=LEFT + 5, cy=y - 4, r=4, fill=colour)
        yield text(LEFT + 15, y, line, 13, INK)


def _map(snapshot: StarCraftSnapshot) -> Iterator[str]:
    terrain = snapshot["terrain"]
    scale = MAP / max(terrain["size"])

    def place(point: list[int]) -> tuple[float, float]:
        return LEFT + point[0] * scale, TOP + MAP - point[1] * scale

    yield rect(LEFT, TOP, MAP, MAP, GROUND, rx=8)
    sites = [place(site) for site in terrain["sites"]]
    for x, y in sites:
        yield element("circle", cx=x, cy=y, r=30, fill="#1e3329")
        for patch in range(6):
            angle = math.atan2(y - TOP - MAP / 2, x - LEFT - MAP / 2) + (patch - 2.5) * 0.36
            yield rect(x + 30 * math.cos(angle) - 3, y + 30 * math.sin(angle) - 3, 6, 6, MINERALS, opacity=0.6, rx=1)
    known = [(side, report) for side, report in enumerate(snapshot["sides"]) if report]
    for side, report in known:
        for base in report["bases"]:
            yield from _base(*sites[base["site"]], base["structures"], COLOURS[side], base["nexus"], base["attacked"])
        if len(known) == 1:
            for site, count in zip(sites, report["enemy"]["sites"], strict=True):
                yield from _base(*site, count, COLOURS[1 - side], False, False) if count else ()
    for side, report in known:
        for force in report["forces"]:
            x, y = place(force["at"])
            aside = (26 if x < WIDTH / 2 else -26) if force["mission"] == "home" else 0
            yield from _army(x + aside, y - aside, army_supply(force["units"]), COLOURS[side], force["fighting"])
        for *at, supply in report["enemy"]["forces"] if len(known) == 1 else ():
            yield from _army(*place(at), supply, COLOURS[1 - side], False)


def _base(x: float, y: float, structures: int, colour: str, solid: bool, attacked: bool) -> Iterator[str]:
    if attacked:
        yield element("circle", cx=x, cy=y, r=38, fill="none", stroke=ALARM, stroke_width=3)
    corners = " ".join(f"{x + 11 * dx:.0f},{y + 11 * dy:.0f}" for dx, dy in ((0, -1), (1, 0), (0, 1), (-1, 0)))
    yield element("polygon", points=corners, fill=colour if solid else "none", stroke=colour, stroke_width=2)
    shown = min(structures - 1, 2 * len(STRUCTURES))
    for index in range(shown):
        radius, angle = (17, index / 12) if index < 12 else (24, (index - 12) / 18)
        across, down = radius * math.cos(angle * math.tau), radius * math.sin(angle * math.tau)
        yield rect(x + across - 2.5, y + down - 2.5, 5, 5, colour)


def _army(x: float, y: float, supply: int, colour: str, fighting: bool) -> Iterator[str]:
    radius = 8 + math.sqrt(supply) * 1.2 if supply else 4
    yield element(
        "circle", cx=x, cy=y, r=radius, fill=colour, stroke=ALARM if fighting else "#0e141f", stroke_width=2.5
    )
    if supply:
        yield text(x, y + 4.5, supply, 13, "#0e141f", text_anchor="middle")
