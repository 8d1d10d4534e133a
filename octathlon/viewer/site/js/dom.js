"use strict";
// Builds elements. A string always becomes a text node: nothing in this site is ever parsed as HTML.

const Dom = (() => {
  const SVG = "http://www.w3.org/2000/svg";
  const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

  /** `spec` is a tag with classes, as in "td.number". The attributes may be left out. */
  const builder = (create) => (spec, ...children) => {
    const [tag, ...classes] = spec.split(".");
    const node = create(tag);
    const attributes = children[0]?.constructor === Object ? children.shift() : {};
    node.classList.add(...classes.filter(Boolean));
    for (const [name, value] of Object.entries(attributes)) {
      if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
      else if (name === "style") Object.assign(node.style, value);
      else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
    }
    node.append(...present(children));
    return node;
  };
  const h = builder((tag) => document.createElement(tag));
  const s = builder((tag) => document.createElementNS(SVG, tag));
  const fill = (node, ...children) => (node.replaceChildren(...present(children)), node);

  /** `options` are [value, text] pairs. */
  function select(label, options, chosen, onChange) {
    const items = options.map(([value, text]) => h("option", { value, selected: `${value}` === `${chosen}` }, text));
    return h("label.field", h("span", label), h("select", { "aria-label": label, onchange: (event) => onChange(event.target.value) }, items));
  }

  /** A table that scrolls sideways if it must. `headings` are its `th`s. */
  const table = (spec, headings, rows, foot) =>
    h("div.scroll", h(spec, h("thead", h("tr", headings)), h("tbody", rows), foot && h("tfoot", foot)));

  /** One page of `items`, and the buttons that lead to the others. `turn` is given a page's number. */
  function paged(items, size, wanted, turn) {
    const pages = Math.max(1, Math.ceil(items.length / size));
    const at = Math.min(pages, Math.max(1, parseInt(wanted) || 1));
    const button = (text, page) => h("button", { disabled: page < 1 || page > pages, onclick: () => turn(page) }, text);
    const pager = pages > 1 && h("div.pager", button("Previous", at - 1), `Page ${Format.number(at)} of ${Format.number(pages)}`, button("Next", at + 1));
    return [items.slice((at - 1) * size, at * size), pager];
  }

  const notes = (lines) => lines.length > 0 && h("ul.notes", lines.map((line) => h("li", line)));
  const simulator = () => h("span.tag", { title: "Played on a simulator, not on the real game" }, "simulator");

  return { SVG, h, s, fill, select, table, paged, notes, simulator };
})();
