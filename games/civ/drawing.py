"""A snapshot as a map, with the state of the nation beside it."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from games import svg
from games.civ.atlas import NOBODY, marks_in, tiles_of
from games.civ.freeciv.grid import Grid
from games.civ.view import home, year_name
from games.game import Snapshot

WIDTH, HEIGHT = 1120, 640
_MAP_WIDTH = 860
_LARGEST_TILE = 64
_SITES_MARKED = 3
"""Steps from Settlers. An order for a tile with no mark is chosen from the unit's menu."""
_MARGIN = 24
_LEAST_GAP = 28
"""Between two numbers on a ruler."""
_INK, _FAINT, _NIGHT, _PANEL = "#f2efe6", "#9aa5b5", "#10151d", "#1c2330"
_TERRAIN = {
    "~": "#3f7fb5",
    "=": "#2c5f94",
    "l": "#5a9fcf",
    "a": "#e9f1f5",
    "d": "#e3cf8d",
    "f": "#2f6f3e",
    "g": "#72b257",
    "h": "#9a9558",
    "j": "#27805f",
    "m": "#86796f",
    "p": "#bdbb66",
    "s": "#5f8577",
    "t": "#b2bcab",
    "#": "#000000",
}
_RELIEF = {"m": "m.15 .8l.35 -.6l.35 .6z", "h": "m.15 .7q.35 -.6 .7 0z", "f": "m.3 .75l.2 -.5l.2 .5z"}
_RELIEF["j"] = _RELIEF["f"]
_NATIONS = (
    "#ffd23f",
    "#ef476f",
    "#b57bff",
    "#ff8c42",
    "#3de0e0",
    "#ff9ecd",
    "#c4f54d",
    "#8fa8ff",
    "#c98d5e",
    "#ffffff",
)


def draw(known: Snapshot) -> str:
    frame = _Frame(known)
    ground = svg.element("g", *_ground(known, frame), transform=frame.transform)
    parts = [ground, *frame.rulers(), *_pieces(known, frame), svg.element("g", *_marks(known, frame)), *_panel(known)]
    return svg.document(WIDTH, HEIGHT, parts, _NIGHT)


class _Frame:
    """Fits all that is known into the picture."""

    def __init__(self, known: Snapshot) -> None:
        self._width = known["size"][0]
        self.terrain = dict(tiles_of(known["map"]["terrain"]))
        partial = len({tile % self._width for tile in self.terrain}) < self._width
        self._shift = self._width // 2 - home(known) % self._width if known["wraps"] and partial else 0
        xs, ys = zip(*map(self.cell, self.terrain or [0]), strict=True)
        self._columns, self._rows = range(min(xs), max(xs) + 1), range(min(ys), max(ys) + 1)
        across, down = len(self._columns), len(self._rows)
        self.size = round(min((_MAP_WIDTH - 2 * _MARGIN) / across, (HEIGHT - 2 * _MARGIN) / down, _LARGEST_TILE), 2)
        self._left = round(_MAP_WIDTH / 2 - (min(xs) + across / 2) * self.size)
        self._top = round(HEIGHT / 2 - (min(ys) + down / 2) * self.size)
        self.transform = f"translate({self._left} {self._top}) scale({self.size})"

    def cell(self, tile: int) -> tuple[int, int]:
        return (tile + self._shift) % self._width, tile // self._width

    def centre(self, tile: int) -> tuple[float, float]:
        x, y = self.cell(tile)
        return self._left + (x + 0.5) * self.size, self._top + (y + 0.5) * self.size

    def rulers(self) -> Iterator[str]:
        """The coordinates by which orders name tiles."""
        stride = next((stride for stride in (1, 2, 5) if stride * self.size >= _LEAST_GAP), 10)
        left, top = self._left + self._columns[0] * self.size, self._top + self._rows[0] * self.size
        for column in self._columns:
            if (x := (column - self._shift) % self._width) % stride == 0:
                yield svg.text(self.centre(x)[0], top - 7, x, 13, _FAINT, text_anchor="middle")
        for y in self._rows:
            if y % stride == 0:
                yield svg.text(left - 6, self.centre(y * self._width)[1] + 4, y, 13, _FAINT, text_anchor="end")


def _colour(player: int) -> str:
    return _NATIONS[player % len(_NATIONS)]


def _area(cells: set[tuple[int, int]], fill: str, **attributes: str | float) -> str:
    runs = []
    for x, y in sorted(cells):
        if (x - 1, y) not in cells:
            length = next(n for n in range(1, len(cells) + 1) if (x + n, y) not in cells)
            runs.append(f"M{x} {y}h{length}v1h-{length}z")
    return svg.element("path", d="".join(runs), fill=fill, shape_rendering="crispEdges", **attributes)


def _lines(path: list[str], colour: str, width: float) -> str:
    return svg.element("path", d="".join(path), fill="none", stroke=colour, stroke_width=width, stroke_linecap="round")


def _ground(known: Snapshot, frame: _Frame) -> Iterator[str]:
    cells: dict[str, dict[str, set[tuple[int, int]]]] = {name: defaultdict(set) for name in known["map"]}
    for name, layer in known["map"].items():
        for tile, letter in tiles_of(layer):
            cells[name][letter].add(frame.cell(tile))
    for letter, area in sorted(cells["terrain"].items()):
        yield _area(area, _TERRAIN[letter])
        if letter in _RELIEF:
            yield svg.element("path", d="".join(f"M{x} {y}{_RELIEF[letter]}" for x, y in sorted(area)), opacity=0.22)
    marked: dict[str, set[tuple[int, int]]] = defaultdict(set)
    for letter, area in cells["marks"].items():
        for mark in marks_in(letter):
            marked[mark] |= area
    for mark, shape, colour, width in (
        ("Irrigation", "m.2 .35h.6m-.6 .3h.6", "#bfe6c0", 0.05),
        ("Mine", "m.75 .75h.01", "#2b2b2b", 0.22),
        ("Hut", "m.3 .7v-.25l.2 -.2l.2 .2v.25z", "#7a3b12", 0.12),
    ):
        yield _lines([f"M{x} {y}{shape}" for x, y in sorted(marked[mark])], colour, width)
    rich = sorted(frame.cell(int(tile)) for tile in known.get("resources", ()))
    yield _lines([f"M{x}.25 {y}.25h.01" for x, y in rich], "#ffe066", 0.18)
    yield _lines(_network(marked["River"], [(1, 0), (0, 1)]), "#4a9be0", 0.18)
    yield _lines(_network(marked["Road"], [(1, 0), (0, 1), (1, 1), (-1, 1)]), "#6b4f2f", 0.06)
    yield _area(cells["sight"][NOBODY], _NIGHT, opacity=0.35)
    for letter, area in sorted(cells["owners"].items()):
        if letter != NOBODY:
            yield _lines(_outline(area), _colour(ord(letter) - ord("a")), 0.12)


def _network(cells: set[tuple[int, int]], ways: list[tuple[int, int]]) -> list[str]:
    return [
        f"M{x}.5 {y}.5l{dx} {dy}"
        for x, y in sorted(cells)
        for dx, dy in [(0, 0), *ways]
        if (x + dx, y + dy) in cells and not (dx and dy and ((x + dx, y) in cells or (x, y + dy) in cells))
    ]


def _outline(cells: set[tuple[int, int]]) -> list[str]:
    sides = ((0, -1, "h1"), (0, 1, "m0 1h1"), (-1, 0, "v1"), (1, 0, "m1 0v1"))
    return [f"M{x} {y}{side}" for x, y in sorted(cells) for dx, dy, side in sides if (x + dx, y + dy) not in cells]


def _pieces(known: Snapshot, frame: _Frame) -> Iterator[str]:
    me, size = known["player"], frame.size
    units = {unit["tile"]: (me, unit["type"]) for unit in known["units"].values()}
    units |= {tile: (owner, name) for owner, tile, name, *_ in known["foreign_units"].values()}
    stacked = Counter(unit["tile"] for unit in known["units"].values())
    stacked.update(tile for _, tile, *_ in known["foreign_units"].values())
    halo = {"stroke": _NIGHT, "stroke_width": "2.5", "paint_order": "stroke", "text_anchor": "middle"}
    cities = [*known["foreign_cities"].values()]
    cities += [[me, city["tile"], city["size"], city["name"]] for city in known["cities"].values()]
    built_on = {city[1] for city in cities}
    for tile, (owner, name) in units.items():
        if tile not in built_on:
            x, y = frame.centre(tile)
            yield svg.element(
                "circle", cx=x, cy=y, r=max(2.5 if size < 18 else 9, size * 0.34), fill=_colour(owner), stroke=_NIGHT
            )
            if size >= 18:
                font = max(13, size * 0.38)
                yield svg.text(x, y + font * 0.35, name[:2], font, _NIGHT, text_anchor="middle")
                if stacked[tile] > 1:
                    yield svg.text(x + size * 0.3, y - size * 0.2, f"+{stacked[tile] - 1}", 13, _INK, **halo)
    side = max(16, size * 0.8)
    for owner, tile, citizens, name in cities:
        x, y = frame.centre(tile)
        yield svg.rect(x - side / 2, y - side / 2, side, side, _colour(owner), stroke=_NIGHT, rx=2)
        yield svg.text(
            x, y + side * 0.27, citizens, max(13, side * 0.75), _NIGHT, text_anchor="middle", font_weight="bold"
        )
        if size >= 16:
            yield svg.text(x, y + side / 2 + 12, name, 13, _INK, **halo)


def _marks(known: Snapshot, frame: _Frame) -> Iterator[str]:
    """Own units and cities stand for their fields, and the tiles around for where the orders lead."""
    grid = Grid(known["size"][0], known["size"][1], known["wraps"])
    names: dict[int, list[str]] = {tile: [] for _, tile, *_ in known["foreign_units"].values()}
    for key, own in (known["units"] | known["cities"]).items():
        names.setdefault(own["tile"], []).append(f"{key}:")
    for key, unit in known["units"].items():
        if not unit["orders"]:
            for tile in grid.within(unit["tile"], _SITES_MARKED if unit["type"] == "Settlers" else 0):
                names.setdefault(tile, [])
            for tile, direction in grid.around(unit["tile"]).items():
                names.setdefault(tile, []).append(f"{key}:{direction}")
    for tile in sorted(names.keys() & frame.terrain.keys()):
        (x, y), size = frame.centre(tile), frame.size
        options = "|".join([grid.name(tile), *names[tile]])
        yield svg.rect(x - size / 2, y - size / 2, size, size, "none", data_option=options)


def _panel(known: Snapshot) -> Iterator[str]:
    left, right = _MAP_WIDTH + 18, WIDTH - 18
    have, need, rate = known["bulbs"]
    yield svg.rect(_MAP_WIDTH, 0, WIDTH - _MAP_WIDTH, HEIGHT, _PANEL)
    yield svg.text(left, 38, known["nations"][str(known["player"])]["name"], 22, _colour(known["player"]))
    turn = min(known["turn"], known["max_turns"])
    yield svg.text(left, 60, f"Turn {turn} of {known['max_turns']}, {year_name(known['year'])}", 14, _FAINT)
    facts = {
        "Score": known["score"],
        "Cities": len(known["cities"]),
        "Citizens": sum(city["size"] for city in known["cities"].values()),
        "Units": len(known["units"]),
        "Gold": f"{known['gold']} ({known['income']:+})",
        "Government": known["government"],
        "Tax, luxury, science": " / ".join(map(str, known["rates"])),
        "Technologies": len(known["techs"]),
        known["research"] or "No research": f"{rate:+}",
    }
    for row, (name, value) in enumerate(facts.items()):
        yield svg.text(left, 96 + 23 * row, name, 14, _FAINT)
        yield svg.text(right, 96 + 23 * row, value, 14, _INK, text_anchor="end")
    yield svg.rect(left, 290, right - left, 6, _NIGHT, rx=3)
    yield svg.rect(left, 290, (right - left) * min(1, have / need if need else 0), 6, "#5aa9e6", rx=3)
    for row, (number, nation) in enumerate(list(known["nations"].items())[:14]):
        y = 332 + 22 * row
        yield svg.rect(left, y - 11, 12, 12, _colour(int(number)), rx=2)
        yield svg.text(left + 18, y, nation["name"][:15], 13, _INK)
        yield svg.text(right - 36, y, nation["relation"], 13, _FAINT, text_anchor="end")
        yield svg.text(right, y, "?" if nation["score"] is None else nation["score"], 13, _INK, text_anchor="end")
