"use strict";
// Shows a game's drawing. A plug-in's SVG is not trusted: only shapes and text reach the page.

const Board = (() => {
  const { h } = Dom;
  const SHAPES = new Set(
    `svg g defs symbol use path rect circle ellipse line polyline polygon text tspan textPath title image
     linearGradient radialGradient stop clipPath mask marker pattern`.split(/\s+/),
  );
  const OWN_REFERENCE = /^(#|data:image\/(png|jpeg);base64,)/;
  const OUTSIDE_URL = /url\((?!#)|\\/i;
  const markupOf = new WeakMap();

  const harmless = (name, value) =>
    name === "href" ? OWN_REFERENCE.test(value) : !/^(on|(style|class)$)/i.test(name) && !OUTSIDE_URL.test(value);
  const isShape = (node) => node.namespaceURI === Dom.SVG && SHAPES.has(node.localName);

  function pruned(node) {
    for (const name of node.getAttributeNames()) {
      if (!harmless(name.split(":").pop(), node.getAttribute(name))) node.removeAttribute(name);
    }
    for (const child of [...node.children]) isShape(child) ? pruned(child) : child.remove();
    return node;
  }

  /** A parsed document runs nothing and loads nothing until its nodes join the page. */
  function parsed(markup) {
    const root = new DOMParser().parseFromString(markup, "image/svg+xml").documentElement;
    return root.localName === "svg" && isShape(root) ? pruned(root) : null;
  }

  /** Most of a picture is as it was a step ago, and laying out text anew is slow. So only what differs is replaced. */
  function patch(shown, picture) {
    const spare = Map.groupBy(shown.children, (part) => markupOf.get(part));
    const wanted = [...picture.children].map((part) => spare.get(markupOf.get(part))?.shift() ?? part);
    for (const part of [...spare.values()].flat()) part.remove();
    let place = shown.firstElementChild;
    for (const part of wanted) part === place ? (place = place.nextElementSibling) : shown.insertBefore(part, place);
  }

  function create({ clickZooms = true } = {}) {
    const node = h(clickZooms ? "div.board.zoomable" : "div.board", clickZooms && { onclick: zoom });
    let marked;
    const explain = (why) => ((marked = null), Dom.fill(node, h("p.empty", why)));
    const marks = () => (marked ??= Marks.read(node.firstElementChild ?? node));

    /** A group of the page's own over the drawing, until the next is shown. A drawing's parts can have no class. */
    const layer = (name) => node.querySelector(`svg > .${name}`) ?? node.firstChild.appendChild(Dom.s(`g.layer.${name}`));

    /** Shows the options in an answer, or one label, in place of all that had this tone: pointed, chosen, better or worse. */
    function point(answer, tone = "pointed") {
      if (marks().parts.length > 0) Dom.fill(layer(tone), marks().traced(answer));
    }

    /** The point that was clicked stays where it is. */
    function zoom({ clientX, clientY }) {
      const box = node.getBoundingClientRect();
      node.classList.toggle("zoomed");
      const more = node.scrollWidth / box.width - 1;
      node.scrollTo((clientX - box.left) * more, (clientY - box.top) * more);
    }

    /** For a board on which a click chooses. It zooms in on the part that the keys would reach first. */
    function zoomButton() {
      function onclick({ target }) {
        const { x, y, width, height } = (node.querySelector(".target[tabindex='0']") ?? node).getBoundingClientRect();
        zoom({ clientX: x + width / 2, clientY: y + height / 2 });
        target.textContent = node.matches(".zoomed") ? "Zoom out" : "Zoom in";
      }
      return h("button.quiet", { onclick }, "Zoom in");
    }

    /** A drawing may name its seats' colours, so that the page can use the same. */
    const colours = () => node.querySelector("[data-seat-colours]")?.dataset.seatColours.match(/#[0-9a-f]{6}\b/gi) ?? [];

    function show(markup) {
      const picture = parsed(markup);
      // These go first, since losing the focus makes them read the marks.
      for (const part of node.querySelectorAll(".layer, .popup")) part.remove();
      marked = null;
      if (!picture) return explain("The game’s drawing is not valid SVG.");
      const size = ["width", "height"].map((side) => parseFloat(picture.getAttribute(side)));
      if (!picture.hasAttribute("viewBox") && size.every(Boolean)) picture.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
      for (const part of picture.children) markupOf.set(part, part.outerHTML);
      if (node.firstChild?.cloneNode().isEqualNode(picture.cloneNode())) return patch(node.firstChild, picture);
      node.style.setProperty("--ratio", picture.viewBox.baseVal.width / picture.viewBox.baseVal.height || 1);
      return Dom.fill(node, picture);
    }
    return { node, show, explain, colours, zoomButton, marks, layer, point };
  }

  return { create };
})();
