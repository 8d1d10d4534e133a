"use strict";
// Choosing an option on the board, by pressing the parts that its label names, in order.

const Picking = (() => {
  const { h } = Dom;
  const GAP_PIXELS = 6;

  const overlap = (a, b) => a.right > b.left && a.left < b.right && a.bottom > b.top && a.top < b.bottom;

  /** On a zoomed board, all that may come next can lie beyond the edge. */
  const nextInSight = (board) =>
    [...board.querySelectorAll(".target.next")].some((node) => overlap(node.getBoundingClientRect(), board.getBoundingClientRect()));

  /** Beside the part that was pressed, where it hides the fewest of those that may come next. */
  function place(popup, board) {
    const [frame, size] = [board.getBoundingClientRect(), popup.getBoundingClientRect()];
    const boxes = (selector) => [...board.querySelectorAll(selector)].map((node) => node.getBoundingClientRect());
    const [pressed, next] = [boxes(".target.latest").at(-1), boxes(".target.next[role], .target.latest[role]")];
    const [middle, level] = [pressed.x + (pressed.width - size.width) / 2, pressed.y + (pressed.height - size.height) / 2];
    const within = (value, least, most) => Math.max(least, Math.min(value, most));
    const spots = [1, 6, 12, 20].map((times) => times * GAP_PIXELS)
      .flatMap((gap) => [[middle, pressed.bottom + gap], [middle, pressed.top - gap - size.height], [pressed.right + gap, level], [pressed.left - gap - size.width, level]])
      .map(([x, y]) => [within(x, frame.left, frame.right - size.width), within(y, frame.top, frame.bottom - size.height)]);
    const hidden = ([x, y]) => next.filter((box) => overlap(box, new DOMRect(x, y, size.width, size.height))).length;
    const [x, y] = spots.sort((a, b) => hidden(a) - hidden(b))[0];
    Object.assign(popup.style, { left: `${x - frame.left + board.scrollLeft}px`, top: `${y - frame.top + board.scrollTop}px` });
  }

  /** `offers()` gives what can be chosen now, each a `field`, a `label` and `choose`. `preview` shows one, or none. */
  function create(board, offers, preview) {
    const { parts, namesIn } = board.marks();
    const routes = () => offers().map((offer) => ({ ...offer, names: namesIn(offer.label, offer.field.name) })).filter(({ names }) => names.length > 0);
    if (routes().length === 0) return null;
    const targets = Targets.create(board, { press, cancel, hover, drop: (part) => (part && leadsOn(part) ? press(part) : cancel()) });
    const lastOfItsNames = new Set(new Map(parts.map((part) => [part.names.join(), part])).values());
    let [open, pressed, popup] = [[], []];

    const along = (steps) => open.filter(({ names }) => steps.every((part, step) => part.names.includes(names[step])));
    const leadsOn = (part) => along([...pressed, part]).length > 0;
    const stepsTo = (part) => (leadsOn(part) ? [...pressed, part] : [part]);

    /** One press chooses only an option that says no more than the part does. Otherwise it might bank a card meant for play. */
    function decidedBy(steps) {
      const [only, ...others] = along(steps);
      const plain = steps.length > 1 || only?.names[0] === only?.label.toLowerCase();
      return only && others.length === 0 && only.names.length === steps.length && plain ? only : null;
    }

    function hover(part) {
      preview(part && decidedBy(stepsTo(part)));
    }

    function press(part) {
      const again = !leadsOn(part) && part.names.join() === pressed.at(-1)?.names.join();
      pressed = again ? pressed.slice(0, -1) : stepsTo(part);
      const decided = !again && decidedBy(pressed);
      decided ? choose(decided) : show();
    }

    function choose(offer) {
      cancel();
      offer.choose();
    }

    function cancel() {
      const focused = popup?.contains(document.activeElement);
      [open, pressed] = [routes(), []];
      show();
      preview(null);
      if (focused) targets.focus();
    }

    function menu(listed) {
      const byField = Map.groupBy(listed, ({ field }) => field);
      const entry = (offer) =>
        h("button", { type: "button", onclick: () => choose(offer), onmouseenter: () => preview(offer), onfocus: () => preview(offer) },
          offer.undoes && "Take back ", offer.label, offer.field.notes[offer.label] && h("small", offer.field.notes[offer.label]));
      const group = ([{ title, about }, some]) =>
        h("div", { role: "group", "aria-label": title }, byField.size > 1 && h("p", h("b", title), about && ` · ${about}`), some.map(entry));

      function onkeydown(event) {
        const buttons = [...popup.querySelectorAll("button")];
        if (event.key === "Escape") cancel();
        if (event.key.startsWith("Arrow")) event.preventDefault();
        buttons[buttons.indexOf(event.target) + { ArrowDown: 1, ArrowUp: -1 }[event.key]]?.focus();
      }
      return h("div.popup", { onclick: (event) => event.stopPropagation(), onkeydown }, [...byField].map(group));
    }

    function show() {
      const remaining = along(pressed);
      const [next, first] = [new Set(remaining.map(({ names }) => names[pressed.length])), new Set(open.map(({ names }) => names[0]))];
      const has = (part, names) => part.names.some((name) => names.has(name));
      const stateOf = (part) => {
        const step = pressed.findLastIndex(({ names }) => names.join() === part.names.join());
        if (step >= 0) return step === pressed.length - 1 ? "pressed.latest" : "pressed";
        if (has(part, next)) return pressed.length > 0 ? "next" : "open";
        return has(part, first) && "aside";
      };
      // A name that belongs to one field would say little, as `unit_7:NW` does.
      const label = (part) => part.written.find((name) => next.has(name.toLowerCase()) && !name.includes(":")) ?? part.written[0];
      const states = parts.map((part) => ({ part, state: stateOf(part) })).filter(({ state }) => state);
      targets.show(states.map(({ part, state }) => ({ part, state, label: state !== "aside" && lastOfItsNames.has(part) && label(part) })));
      popup?.remove();
      if (pressed.length === 0) return;
      const listed = nextInSight(board.node) ? remaining.filter(({ names }) => names.length === pressed.length) : remaining;
      if (listed.length === 0) return;
      popup = board.node.appendChild(menu(listed));
      place(popup, board.node);
      if (listed.length === remaining.length && board.node.querySelector(":focus-visible")) popup.querySelector("button").focus();
    }
    cancel();
    return { refresh: cancel };
  }

  return { create };
})();
