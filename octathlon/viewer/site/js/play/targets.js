"use strict";
// What can be pressed on a board: by a click, by a drag from one target to another, or by the arrow keys and Enter.

const Targets = (() => {
  const { s, fill } = Dom;
  const DRAG_PIXELS = 6;
  const WAYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

  function nearest(from, [right, down], others) {
    const along = ({ part }) => (part.x - from.x) * right + (part.y - from.y) * down;
    const distance = (other) => along(other) + 2 * Math.abs((other.part.x - from.x) * down + (other.part.y - from.y) * right);
    return others.filter((other) => along(other) > 1).sort((a, b) => distance(a) - distance(b))[0];
  }

  /** A drag is `on.cancel()`, a press of its first target, and `on.drop` with its last, if it ends on one. */
  function create(board, on) {
    const [layer, carried] = [board.layer("targets"), board.layer("carried")];
    const backdrop = s("rect.backdrop", { width: "100%", height: "100%" });
    let [targets, current] = [[]];
    const at = (node) => targets.find((target) => target.node.contains(node));
    const reachable = () => targets.filter((target) => target.label);

    /** Each target has a `part`, a `state`, perhaps a `picture` to drag, and a `label` if the keys can reach it. */
    function show(wanted) {
      const focused = layer.contains(document.activeElement);
      targets = wanted.map((target) => {
        const keys = target.label && { role: "button", tabindex: -1, "aria-label": target.label };
        return { ...target, node: s(`g.target.${target.state}.${target.picture ? "draggable" : ""}`, keys, target.content, target.part.outline()) };
      });
      fill(layer, backdrop, targets.map(({ node }) => node));
      const distance = ({ part }) => (current ? Math.hypot(part.x - current.x, part.y - current.y) : 0);
      rove(reachable().sort((a, b) => distance(a) - distance(b))[0], focused);
    }

    /** The board is one stop for Tab. */
    function rove(target, focus) {
      for (const { node } of reachable()) node.tabIndex = node === target?.node ? 0 : -1;
      if (focus) target?.node.focus({ preventScroll: true });
    }

    function press(target) {
      current = target?.part ?? current;
      target ? on.press(target.part) : on.cancel();
    }

    function drag(down) {
      const from = at(down.target);
      if (!from || down.button !== 0) return;
      const over = new AbortController();
      let dragging = false;

      function move({ clientX, clientY }) {
        if (!dragging && Math.hypot(clientX - down.clientX, clientY - down.clientY) < DRAG_PIXELS) return;
        if (!dragging) (on.cancel(), press(from), fill(carried, from.picture?.()));
        dragging = true;
        const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(layer.getScreenCTM().inverse());
        carried.setAttribute("transform", `translate(${x - from.part.x} ${y - from.part.y})`);
      }

      function release({ type, clientX, clientY }) {
        over.abort();
        fill(carried);
        if (!dragging) return;
        const to = at(document.elementFromPoint(clientX, clientY));
        if (type === "pointercancel") on.cancel();
        else if (to?.part !== from.part) on.drop(to?.part);
        // The click that ends a drag is no press.
        const swallow = (click) => click.stopPropagation();
        addEventListener("click", swallow, true);
        setTimeout(() => removeEventListener("click", swallow, true));
      }
      for (const [type, listener] of Object.entries({ pointermove: move, pointerup: release, pointercancel: release })) {
        addEventListener(type, listener, { signal: over.signal });
      }
    }

    /** On a map the arrows may pass a target by, so a letter goes to the next whose label starts with it. */
    function nextStartingWith(letter, from) {
      const after = reachable().indexOf(from) + 1;
      return [...reachable().slice(after), ...reachable()].find(({ label }) => label.toLowerCase().startsWith(letter.toLowerCase()));
    }

    function visit(target) {
      if (!target) return;
      rove(target, true);
      target.node.scrollIntoView({ block: "nearest", inline: "nearest" });
    }

    function onKey(event) {
      const [{ key }, target] = [event, at(event.target)];
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      if (Object.hasOwn(WAYS, key)) visit(nearest(target.part, WAYS[key], reachable()));
      else if (key === "Enter" || key === " ") press(target);
      else if (key === "Escape") on.cancel();
      else if (key === "Delete" || key === "Backspace") on.remove?.((current = target.part));
      else if (key.length === 1) visit(nextStartingWith(key, target));
      else return;
      event.preventDefault();
    }

    const hover = ({ target }) => on.hover(at(target)?.part);
    const leave = () => on.hover(null);
    const click = (event) => (event.stopPropagation(), press(at(event.target)));
    const listeners = { click, pointerdown: drag, keydown: onKey, pointerover: hover, focusin: hover, pointerleave: leave, focusout: leave };
    for (const [type, listener] of Object.entries(listeners)) layer.addEventListener(type, listener);
    return { show, focus: () => layer.querySelector("[tabindex='0']")?.focus({ preventScroll: true }) };
  }

  return { create };
})();
