"""The geometry of a square map, which may wrap from east to west. A tile is `y * width + x`."""

DIRECTIONS = {"NW": (-1, -1), "N": (0, -1), "NE": (1, -1), "W": (-1, 0), "E": (1, 0), "SW": (-1, 1), "S": (0, 1)}
DIRECTIONS["SE"] = (1, 1)
"""In the order of the server's numbers."""

_CITY_AREA = [(dx, dy) for dy in range(-2, 3) for dx in range(-2, 3) if dx * dx + dy * dy <= 5]


class Grid:
    def __init__(self, width: int, height: int, wraps: bool) -> None:
        self.width, self.height, self.wraps = width, height, wraps
        self._around: dict[int, dict[int, str]] = {}

    def name(self, tile: int) -> str:
        return f"{tile % self.width},{tile // self.width}"

    def shifted(self, tile: int, dx: int, dy: int) -> int | None:
        x, y = tile % self.width + dx, tile // self.width + dy
        if self.wraps:
            x %= self.width
        return y * self.width + x if 0 <= x < self.width and 0 <= y < self.height else None

    def around(self, tile: int) -> dict[int, str]:
        """The neighbours, each with its direction."""
        if tile not in self._around:
            steps = ((self.shifted(tile, *offset), name) for name, offset in DIRECTIONS.items())
            self._around[tile] = {other: name for other, name in steps if other is not None}
        return self._around[tile]

    def city_area(self, tile: int) -> list[int]:
        return [other for offset in _CITY_AREA if (other := self.shifted(tile, *offset)) is not None]

    def within(self, tile: int, steps: int) -> list[int]:
        span = range(-steps, steps + 1)
        return [other for dy in span for dx in span if (other := self.shifted(tile, dx, dy)) is not None]

    def distance(self, one: int, other: int) -> int:
        across = abs(one % self.width - other % self.width)
        if self.wraps:
            across = min(across, self.width - across)
        return max(across, abs(one // self.width - other // self.width))
