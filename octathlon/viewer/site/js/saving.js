"use strict";
// Saves a chart as an SVG file that can be read alone: with its title, its caption and its font, in light colours.

const Saving = (() => {
  const { h, s } = Dom;
  const [MARGIN, NARROWEST] = [20, 520];

  function lines(text, size, room) {
    const found = [];
    for (const word of text.split(" ").filter(Boolean)) {
      const longer = `${found.at(-1)} ${word}`;
      found.length > 0 && Figure.width(longer, size) <= room ? (found[found.length - 1] = longer) : found.push(word);
    }
    return found;
  }

  function sheet(chart, { title, caption, notes }, font) {
    const box = chart.viewBox.baseVal;
    const room = Math.max(NARROWEST, box.width);
    const parts = [];
    let y = MARGIN;

    function write(text, size, draw) {
      for (const line of lines(text, size, room)) {
        parts.push(draw(MARGIN, y + 0.7 * size, line, { "font-size": size }));
        y += 1.4 * size;
      }
    }
    write(title, 19, Figure.text);
    write(caption, 13, Figure.faint);
    parts.push(s("g", { transform: `translate(${MARGIN} ${y + 14})` }, [...chart.childNodes]));
    y += box.height + 22;
    for (const note of notes) write(note, 12, Figure.faint);
    return Figure.canvas(
      Math.ceil(room + 2 * MARGIN), Math.ceil(y + MARGIN / 2), title,
      s("title", title),
      s("style", `@font-face { font-family: "Source Sans Pro"; src: url(data:font/otf;base64,${font.otf}); }`),
      s("rect", { width: "100%", height: "100%", fill: "#fff" }),
      parts,
    );
  }

  /** The colours are those that hold at `place` in the light theme. Links lead nowhere on paper. */
  function written(drawing, place) {
    const probe = place.appendChild(h("span", { style: { colorScheme: "light" } }));
    for (const node of drawing.querySelectorAll("*")) {
      for (const name of ["fill", "stroke"].filter((name) => node.getAttribute(name)?.startsWith("var("))) {
        probe.style.color = node.getAttribute(name);
        node.setAttribute(name, getComputedStyle(probe).color);
      }
    }
    probe.remove();
    for (const link of drawing.querySelectorAll("a")) link.replaceWith(s("g", [...link.childNodes]));
    return new XMLSerializer().serializeToString(drawing);
  }

  async function save(chart, words, button) {
    const font = await Data.get("font");
    const text = written(sheet(chart(), words, font), button.isConnected ? button : document.body);
    const href = URL.createObjectURL(new Blob([text], { type: "image/svg+xml" }));
    const name = words.title.toLowerCase().match(/[\p{L}\d]+/gu).join("-").slice(0, 100);
    h("a", { href, download: `${name}.svg` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  return { save };
})();
