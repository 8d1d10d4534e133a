"use strict";
// Filling a form's lists on the board, by putting the drawing's pieces into its slots.

const Arranging = (() => {
  const { h, s } = Dom;

  const shuffled = (items) => items.map((item) => [Math.random(), item]).sort(([a], [b]) => a - b).map(([, item]) => item);

  /** Gives `null` unless the drawing has slots for some of the `fields`. */
  function create(board, fields, { changed, explain }) {
    const { pieces, slots: drawn } = board.marks();
    const slotsOf = (field) => drawn.filter((slot) => slot.field === field.name);
    const arranged = fields.filter((field) => field.kind === "several" && slotsOf(field).length > 0);
    if (arranged.length === 0) return null;
    const slots = arranged.flatMap(slotsOf);
    const targets = Targets.create(board, { press, cancel, drop, remove, hover: (part) => explain(arranged[0], pieceAt(part)?.label) });
    const [placed, progress] = [new Map(), h("span.muted", { role: "status" })];
    let held;

    const left = (piece) => piece.count - [...placed.values()].filter((other) => other === piece).length;
    const unplaced = () => pieces.flatMap((piece) => Array(left(piece)).fill(piece));
    const pieceAt = (part) => (pieces.includes(part) ? part : placed.get(part));
    const put = (slot, piece) => (piece ? placed.set(slot, piece) : placed.delete(slot));
    const edit = (change) => (change(), show(), changed());

    /** A piece from beside the board stays in hand while there are more. One from a slot trades places. */
    function press(part) {
      edit(() => {
        if (part === held) held = null;
        else if (!held || pieces.includes(part)) held = (pieces.includes(part) ? left(part) > 0 : placed.has(part)) ? part : null;
        else if (pieces.includes(held)) held = (put(part, held), left(held) > 0 ? held : null);
        else {
          const [moved, displaced] = [placed.get(held), placed.get(part)];
          put(part, moved);
          put(held, displaced);
          held = null;
        }
      });
    }

    function drop(part) {
      if (held && slots.includes(part)) press(part);
      else remove(held);
      cancel();
    }

    function remove(part) {
      edit(() => (placed.delete(part), (held = null)));
    }

    function cancel() {
      held = null;
      show();
    }

    function show() {
      const inStock = (piece) => ({
        part: piece, state: piece === held ? "pressed" : left(piece) > 0 ? "stock" : "spent", picture: left(piece) > 0 && piece.picture,
        label: `Piece ${piece.label}, ${left(piece)} left`, content: s("text.count", { x: piece.x, y: piece.bottom + 17 }, `× ${left(piece)}`),
      });
      const inPlace = (field) => (slot, index) => {
        const piece = placed.get(slot);
        const picture = piece && (() => s("g", { transform: `translate(${slot.x - piece.x} ${slot.y - piece.y})` }, piece.picture()));
        return {
          part: slot, state: slot === held ? "pressed" : piece ? "filled" : held ? "next" : "vacant", picture, content: picture?.(),
          label: `${field.title}, place ${index + 1}: ${piece?.label ?? "empty"}`,
        };
      };
      targets.show([...pieces.map(inStock), ...arranged.flatMap((field) => slotsOf(field).map(inPlace(field)))]);
      progress.textContent = `${placed.size} of ${placed.size + unplaced().length} placed`;
    }

    function fillAtRandom() {
      const vacant = shuffled(slots.filter((slot) => !placed.has(slot)));
      unplaced().slice(0, vacant.length).forEach((piece, index) => put(vacant[index], piece));
    }

    /** An empty slot takes the option that no piece stands for. */
    function input(field) {
      const blank = field.options.find((label) => !pieces.some((piece) => piece.label === label)) ?? null;
      return {
        get: () => slotsOf(field).map((slot) => placed.get(slot)?.label ?? blank),
        set: (labels) => (slotsOf(field).forEach((slot, index) => put(slot, pieces.find(({ label }) => label === labels[index]))), show()),
        problem: () => unplaced().length > 0 && `Place ${Format.counted(unplaced().length, "more piece")} first.`,
      };
    }
    const button = (words, change) => h("button", { type: "button", onclick: () => edit(() => (change(), (held = null))) }, words);
    const node = h(
      "div.arranging",
      h("p.caption", "Drag each piece to its place, or press a piece and then its places. Pieces on the board trade places; drag one off to take it back."),
      h("div.buttons", button("Place the rest at random", fillAtRandom), button("Clear", () => placed.clear()), progress),
    );
    show();
    return { node, inputs: new Map(arranged.map((field) => [field, input(field)])) };
  }

  return { create };
})();
