"use strict";
// Where the reader is in a page: its scroll, its open sections and its focus. Drawing it again keeps them all.

const Place = (() => {
  const main = document.querySelector("main");
  const all = (selector) => [...main.querySelectorAll(selector)];
  const nameOf = (node) => `${node.localName} ${node.ariaLabel ?? node.textContent}`;
  let [entry, subject] = [];

  function taken() {
    const focused = main.querySelector(":focus-visible, select:focus");
    return {
      down: scrollY,
      across: all(".scroll").map((part) => part.scrollLeft),
      open: all("summary").map((summary) => [nameOf(summary), summary.parentNode.open]),
      focus: focused && nameOf(focused),
    };
  }

  function restore({ down, across, open, focus }) {
    const was = new Map(open);
    for (const summary of all("summary")) summary.parentNode.open = was.get(nameOf(summary)) ?? summary.parentNode.open;
    all(".scroll").forEach((part, index) => across[index] && (part.scrollLeft = across[index]));
    if (focus) all("a, button, input, select, summary").find((node) => nameOf(node) === focus)?.focus({ preventScroll: true });
    scrollTo(0, down);
  }

  const keep = () => entry && Stored.inThisTab.set(entry, taken());

  /**
   * `change` puts a page in `main`. Back, Forward and a reload return to where that entry of the history was left.
   * A new entry starts at the top, unless it is `about` the same thing as the last, as after a change of filter.
   */
  function around(change, about) {
    const left = taken();
    keep();
    change();
    if (!history.state) history.replaceState({ entry: `place.${Math.random()}` }, "");
    const place = Stored.inThisTab.get(history.state.entry) ?? (about === subject ? left : null);
    place ? restore(place) : scrollTo(0, 0);
    [entry, subject] = [history.state.entry, about];
  }

  history.scrollRestoration = "manual";
  addEventListener("pagehide", keep);
  return { around };
})();
