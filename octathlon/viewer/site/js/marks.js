"use strict";
// The parts of a drawing that stand for options (docs/extending.md). Only their geometry and names are read.

const Marks = (() => {
  const { s } = Dom;
  const GEOMETRY = { rect: ["x", "y", "width", "height", "rx"], circle: ["cx", "cy", "r"], polygon: ["points"] };
  const IN_A_WORD = "[\\p{L}\\p{N}]";

  function corners({ localName }, { x = 0, y = 0, width, height, cx = 0, cy = 0, r, points = "" }) {
    if (localName === "rect") return [[+x, +y], [+x + +width, +y + +height]];
    if (localName === "circle") return [[cx - r, cy - r], [+cx + +r, +cy + +r]];
    const numbers = points.trim().split(/[\s,]+/).map(Number);
    return numbers.flatMap((across, index) => (index % 2 ? [] : [[across, numbers[index + 1]]]));
  }

  /** From attributes alone, so that it works before the board is laid out. */
  function shapeOf(node) {
    const names = GEOMETRY[node.localName].filter((name) => node.hasAttribute(name));
    const geometry = Object.fromEntries(names.map((name) => [name, node.getAttribute(name)]));
    const [xs, ys] = [0, 1].map((axis) => corners(node, geometry).map((corner) => corner[axis]));
    const middle = (values) => (Math.min(...values) + Math.max(...values)) / 2;
    return { x: middle(xs), y: middle(ys), bottom: Math.max(...ys), outline: () => s(node.localName, geometry) };
  }

  function line(from, to, isArrow, unit) {
    const [length, angle] = [Math.hypot(to.x - from.x, to.y - from.y), Math.atan2(to.y - from.y, to.x - from.x)];
    const transform = `translate(${from.x} ${from.y}) rotate(${(angle * 180) / Math.PI})`;
    const [start, end] = [Math.min(3 * unit, length / 4), length - Math.min(2 * unit, length / 5)];
    if (!isArrow) return s("path.link", { transform, d: `M${start} 0H${end}` });
    const [neck, shaft, head] = [end - 3 * unit, 0.5 * unit, 1.8 * unit];
    return s("path.arrow", { transform, d: `M${start} ${-shaft}H${neck}V${-head}L${end} 0L${neck} ${head}V${shaft}H${start}z` });
  }

  function anyOf(names) {
    const longestFirst = names.filter(Boolean).sort((a, b) => b.length - a.length).map((name) => name.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
    return new RegExp(`(?<!${IN_A_WORD})(?:${longestFirst.join("|") || "(?!)"})(?!${IN_A_WORD})`, "gu");
  }

  function read(drawing) {
    const isMark = (node) => Object.hasOwn(GEOMETRY, node?.localName);
    const marked = (name) => [...drawing.querySelectorAll(`[data-${name}]`)];
    const parts = marked("option").filter(isMark)
      .map((node) => ({ ...shapeOf(node), written: node.dataset.option.split("|"), names: node.dataset.option.toLowerCase().split("|") }));
    const slots = marked("slot").filter(isMark).map((node) => ({ ...shapeOf(node), field: node.dataset.slot }));
    const pieces = marked("piece").filter((node) => isMark(node.firstElementChild))
      .map((node) => ({ ...shapeOf(node.firstElementChild), label: node.dataset.piece, count: +node.dataset.count, picture: () => node.cloneNode(true) }));

    /** Of the parts that share a name, lines go to the last. */
    const anchors = new Map(parts.flatMap((part) => part.names.filter(Boolean).map((name) => [name, part])));
    const patterns = new Map();

    /** Each marked name in a label, in order, and whether an arrow leads there. `field:` starts the names of that field alone. */
    function route(label, field = "") {
      const own = `${field.toLowerCase()}:`;
      if (!patterns.has(own)) patterns.set(own, anyOf([...anchors.keys()].map((name) => (name.startsWith(own) ? name.slice(own.length) : name))));
      const steps = [...label.toLowerCase().matchAll(patterns.get(own))].map(({ 0: name, index, input }) => ({
        name: anchors.has(own + name) ? own + name : name,
        isArrow: anchors.has(own) || /-\s*$/.test(input.slice(0, index)),
      }));
      return anchors.has(own) ? [{ name: own }, ...steps] : steps;
    }
    const namesIn = (label, field) => route(label, field).map(({ name }) => name);

    function trace(label, field) {
      const unit = (drawing.viewBox?.baseVal.width || 1000) / 220;
      return route(label, field).map(({ name, isArrow }, step, all) => [
        anchors.get(name).outline(),
        step > 0 && line(anchors.get(all[step - 1].name), anchors.get(name), isArrow, unit),
      ]);
    }

    /** Outlines and lines for a label, or for every label in a list or an answer. */
    const traced = (answer, field) =>
      typeof answer === "string" ? trace(answer, field) : Object.entries(answer ?? {}).map(([key, value]) => traced(value, Array.isArray(answer) ? field : key));

    return { parts, slots, pieces, namesIn, traced };
  }

  return { read };
})();
