"""Drawings as a browser lays them out."""

from random import Random

import games
from games import svg
from tests.viewer.browsing import require_engine, served

_MEASURED = """(markups) => {
    const board = Board.create();
    document.querySelector("main").replaceChildren(Dom.h("div.stage", board.node, Dom.h("aside")));
    return markups.flatMap((markup) => {
        const frame = (board.show(markup), board.node.firstChild.getBoundingClientRect());
        return [...board.node.querySelectorAll("text")].filter((text) => text.textContent).map((text) => {
            const box = text.getBoundingClientRect();
            return {
                words: text.textContent,
                pixels: parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a,
                inside: box.left >= frame.left && box.right <= frame.right && box.bottom <= frame.bottom,
            };
        });
    });
}"""
SPEECHES = ("我认为昨天晚上没有说话的那个人就是狼人。" * 20, "Я думаю, что Мария молчала всю ночь. " * 12, "W" * 400)
CASES = {
    "diplomacy": {},
    "welfare_diplomacy": {},
    "monopoly_deal": {"players": 5},
    "dominion": {"players": 4},
    "stratego": {},
    "werewolf": {"floor": "turns"},
    "starcraft2": {},
    "streetfight3": {},
}


def drawings_of(name, settings):
    """From a random match in which everybody talks at length."""
    game, rng = games.new(name, 1, **settings), Random(1)
    for step in range(1, 61):
        if not game.pending():
            break
        decision = game.pending()[0]
        said = {f.name: rng.choice(SPEECHES)[: f.max_length] for f in decision.fields if isinstance(f, games.Text)}
        game.apply(decision.seat, {**decision.sample(rng), **said})
        if step % 10 == 0:
            yield game.draw(game.snapshot(None if step % 20 else 0))


def test_text_is_large_enough_to_read_and_stays_on_the_drawing_in_any_script(octathlon, browse, tab):
    require_engine("diplomacy")
    with served(tab, "output") as address:
        page = browse(f"{address}#/play")
        texts = {name: page.evaluate(_MEASURED, list(drawings_of(name, given))) for name, given in CASES.items()}
    for name, drawn in texts.items():
        assert min(text["pixels"] for text in drawn) >= 9, name
        assert [text["words"] for text in drawn if not text["inside"]] == [], name
    for name in ("werewolf", "diplomacy"):
        assert any("狼人" in text["words"] for text in texts[name])


def test_a_part_that_changes_while_it_has_the_focus_can_be_chosen_again(octathlon, browse, tab):
    pile = {"data_option": "Buy Gold"}
    drawings = [svg.document(99, 99, [svg.rect(0, 0, 9, 9, fill, **pile)]) for fill in ("red", "blue")]
    field = {"kind": "one", "name": "move", "options": ["Buy Gold"], "notes": {}, "help": {}}
    offer_in_turn = """([drawings, field]) => {
        const board = Board.create({ clickZooms: false });
        document.querySelector("main").replaceChildren(board.node);
        for (const drawing of drawings) {
            board.show(drawing);
            Form.create({ fields: [field] }, null, board);
            board.node.querySelector(".target")?.focus();
        }
        return document.activeElement.ariaLabel;
    }"""
    with served(tab, "output") as address:
        assert browse(f"{address}#/play").evaluate(offer_in_turn, [drawings, field]) == "Buy Gold"
