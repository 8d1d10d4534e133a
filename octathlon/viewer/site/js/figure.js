"use strict";
// The parts of a chart, and a chart with its caption.

const Figure = (() => {
  const { h, s } = Dom;
  const FONT = "Source Sans Pro, Helvetica, Arial, sans-serif";
  const WIDEST_FALLBACK = 1.3; // Converters ignore a file's own font, and DejaVu Sans is so much wider.
  const ruler = document.createElement("canvas").getContext("2d");

  const canvas = (width, height, label, ...parts) =>
    s("svg.chart", { viewBox: `0 0 ${width} ${height}`, width, height, "font-family": FONT, "font-size": 13, "aria-label": label }, parts);

  /** Centred on `y` by `dy`, since converters ignore `dominant-baseline`. */
  const text = (x, y, content, more = {}) => s("text", { x, y, dy: "0.34em", fill: "var(--ink)", ...more }, content);
  const faint = (x, y, content, more = {}) => text(x, y, content, { fill: "var(--muted)", "font-size": 12, ...more });
  const line = (x1, y1, x2, y2, stroke = "var(--rule)", more = {}) => s("line", { x1, y1, x2, y2, stroke, ...more });
  const scale = (low, high, from, to) => (value) => from + ((value - low) / (high - low || 1)) * (to - from);

  /** The room that `words` need, in whichever font a chart is shown. */
  function width(words, size = 13) {
    ruler.font = `${size}px ${FONT}`;
    return Math.ceil(WIDEST_FALLBACK * ruler.measureText(words).width);
  }

  /** Round values from `low` to `high`, about `count` of them. */
  function ticks(low, high, count) {
    const rough = (high - low || 1) / count;
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = [1, 2, 5, 10].map((factor) => factor * power).find((size) => size >= rough);
    const first = Math.ceil(low / step);
    return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step);
  }

  /** In the file, the `subject` follows the title, and the `notes` stand below the chart. */
  function saveButton(title, chart, caption = "", { subject, notes = [] } = {}) {
    const words = { title: subject ? `${title}: ${subject}` : title, caption, notes };
    const onclick = ({ currentTarget }) => Saving.save(chart, words, currentTarget);
    return h("button.quiet", { onclick, "aria-label": `Save ${title} as SVG` }, "Save SVG");
  }

  /** `chart` draws what is saved, if anything can be, and `shown` stands on the page. `saved` is as for `saveButton`. */
  const framed = ({ title, caption, chart, saved }, ...shown) =>
    h("figure", h("div.heading", h("h2", title), chart && saveButton(title, chart, caption, saved)), h("p.caption", caption), shown);

  return { canvas, text, faint, line, scale, width, ticks, saveButton, framed };
})();
