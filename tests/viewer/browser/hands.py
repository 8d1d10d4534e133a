"""A person who has only the pointer, and one who has only the keyboard."""

from tests.viewer.browsing import Client, Visitor

OPEN_FORM = "form.move:not([inert])"


def on_board(page, name):
    return page.locator(".board").get_by_role("button", name=name, exact=isinstance(name, str))


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def own_answers(octathlon):
    (match,) = octathlon.matches()
    seats = [record.entrant.kind for record in match.summary.seats]
    return [step.answer for step in match.steps if seats[step.seat] == "human" and step.source == "player"]


def start(hands, title, **choices):
    """From the lobby to the first form. Each choice is a menu's label and the text of its entry."""
    hands.page.wait_for_selector(".lobby:not([inert])")
    hands.button(title)
    for label, text in choices.items():
        hands.select(hands.page.get_by_role("combobox", name=label.replace("_", " ")), text)
    hands.button("Start")


def seated(browse, address, game, **choices):
    """The page of a match that has begun, for a test that is not about the lobby."""
    assert Client(address)("/play/start", game=game, **choices) == {}
    return browse(f"{address}#/play")


def resign_elsewhere(page, address):
    """As from another tab, for a test that only needs the match to be saved."""
    page.goto("about:blank")
    ask = Visitor(address)
    if "form" in (state := ask.next_turn()):
        ask("/play/resign", session=state["session"])
    assert "result" in ask.next_turn()


class Pointer:
    def __init__(self, page):
        self.page = page

    def button(self, name, within="main"):
        self.press(self.page.locator(within).get_by_role("button", name=name, exact=True))

    def press(self, control):
        control.click()
        self.page.mouse.move(0, 0)  # Or the page would wait for the second half of a double click.

    def select(self, menu, text):
        menu.select_option(label=text)

    def parts(self, *names):
        for name in names:
            self.press(on_board(self.page, name))

    def carry(self, source, target):
        on_board(self.page, source).hover()
        self.page.mouse.down()
        x, y = centre(on_board(self.page, source))
        self.page.mouse.move(x + 9, y)
        self.page.mouse.move(*centre(on_board(self.page, target)))
        self.page.mouse.up()

    def answered(self, act):
        """Waits for a form, lets `act` answer it, and waits for it to go."""
        form = self.page.wait_for_selector(OPEN_FORM)
        act()
        self.page.wait_for_function("form => !form.isConnected", arg=form)

    def confirm(self):
        self.answered(lambda: self.button("Confirm"))

    def resign(self):
        self.page.wait_for_selector(OPEN_FORM)
        self.button("Resign", ".title")
        self.page.wait_for_selector("dialog .primary:not([inert])")
        self.button("Resign", "dialog")
        self.page.wait_for_selector(".ending:not([inert])")


class Keyboard(Pointer):
    MOST_KEYS, MOST_ARROWS = 80, 8
    _WAY_TO = """(target) => {
        const focused = document.activeElement;
        if (target === focused) return null;
        if (!target.matches(".target") || !focused.matches(".target")) {
            return target.compareDocumentPosition(focused) & Node.DOCUMENT_POSITION_FOLLOWING ? "Shift+Tab" : "Tab";
        }
        const [to, from] = [target, focused].map((node) => node.lastChild.getBoundingClientRect());
        const across = to.left + to.right - from.left - from.right, down = to.top + to.bottom - from.top - from.bottom;
        if (Math.abs(across) > Math.abs(down)) return across > 0 ? "ArrowRight" : "ArrowLeft";
        return down > 0 ? "ArrowDown" : "ArrowUp";
    }"""

    def reach(self, control):
        handle = control.element_handle()
        for count in range(self.MOST_KEYS):
            if not (key := handle.evaluate(self._WAY_TO)):
                return
            lost = key.startswith("Arrow") and count > self.MOST_ARROWS
            self.page.keyboard.press(handle.get_attribute("aria-label")[0] if lost else key)
        raise AssertionError(f"the keys never reach {control}")

    def press(self, control):
        self.reach(control)
        self.page.keyboard.press("Enter")

    def select(self, menu, text):
        menu.locator("option", has_text=text).wait_for(state="attached")
        self.reach(menu)
        self.page.keyboard.type(text)

    def carry(self, source, target):
        self.parts(source, target)
        self.page.keyboard.press("Escape")
