"""A saved chart can be read alone, in its own font and in the wider one that a converter puts in its place."""

from itertools import combinations
from xml.etree import ElementTree

import pytest

from games.raster import png
from tests.viewer.browsing import beside, report
from utils.loopback import Loopback

pytest.importorskip("playwright")

NAMES = [f"provider-Frontier-Model-{n:02}-2026-thinking-{effort}" for n in range(6) for effort in ("high", "slow")]
UNITS = {"Ratings": "Elo", "Abilities": "0 to 100", "Head to head": "percent", "Rating against cost": "US dollars"}
BOXES = """(font) => {
    const chart = document.documentElement;
    if (font) chart.setAttribute("font-family", font);
    const box = (node) => ["left", "top", "right", "bottom"].map((side) => node.getBoundingClientRect()[side]);
    chart.getBoundingClientRect();
    const words = () => [...chart.querySelectorAll("text")].map((text) => [text.textContent, box(text)]);
    return document.fonts.ready.then(() => [box(chart), words(), [...document.fonts].map((face) => face.status)]);
}"""


def overlap(first, second):
    """A text's box is higher than its letters."""
    across, down = (min(first[end + 2], second[end + 2]) - max(first[end], second[end]) for end in (0, 1))
    return across > 1 and down > 4


def test_charts_of_twelve_long_names_are_whole_and_titled(octathlon, browse, tab):
    assert {len(name) for name in NAMES} == {45}
    with Loopback() as server:
        for number, name in enumerate(NAMES):
            octathlon.model(name, server, price={"input": 10 ** (number % 3), "output": 1})
        beside(octathlon, "tournament tricks --matches 2 --set cards=2 --workers 1 --players", *NAMES)
    page = browse(report(octathlon, "--replays 0"))
    page.emulate_media(color_scheme="dark")
    paper = tab.context.browser.new_page()
    for chart, unit in UNITS.items():
        with page.expect_download() as saving:
            page.get_by_label(f"Save {chart} as SVG").click()
        saving.value.save_as(path := octathlon.folder / saving.value.suggested_filename)
        saved = path.read_text(encoding="utf-8")
        words = [text.text for text in ElementTree.fromstring(saved).findall(".//{*}text")]
        assert words[0] == f"{chart}: Tricks" and unit in " ".join(words) and {*NAMES} <= {*words}
        assert "var(" not in saved and 'fill="rgb(28, 35, 48)"' in saved and png(saved)
        paper.goto(path.as_uri())
        for font in (None, "DejaVu Sans"):
            (left, top, right, bottom), texts, faces = paper.evaluate(BOXES, font)
            assert faces == ["loaded"]
            assert not [text for text, (x, y, u, v) in texts if x < left or y < top or u > right or v > bottom]
            assert not [(one[0], other[0]) for one, other in combinations(texts, 2) if overlap(one[1], other[1])]
    paper.close()
    page.emulate_media(color_scheme="null")
