"use strict";
// A match's metrics as small charts, with a cursor at the step on show.

const Curves = (() => {
  const { h, s } = Dom;
  const { canvas, faint, line, scale } = Figure;
  const [LEFT, TOP] = [38, 8];
  const [SHOWN, SAVED] = [{ width: 280, bottom: 92 }, { width: 560, bottom: 200 }];
  const VALUES_A_LINE = 4; // The columns of `.values`.
  const dot = (seat) => h("i.dot", { style: { background: Format.seatColour(seat) } });

  function range(values) {
    const [least, most] = [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b)));
    return least < most ? [least, most] : [Math.min(0, least), Math.max(1, most)];
  }

  /** `key` holds the lines of a legend, each with its colour. */
  const stepAxis = (left, right, bottom, last, key) => [
    faint(left, bottom + 12, "0", { "font-size": 11 }),
    faint(right, bottom + 12, `step ${Format.number(last)}`, { "text-anchor": "end", "font-size": 11 }),
    key.map(([words, fill], row) => faint(left, bottom + 28 + 16 * row, words, { fill })),
  ];

  /** Makes a click on the chart go to that step, and gives a function that moves its cursor. */
  function cursor(chart, { left, right, bottom, last }, seek) {
    const node = chart.appendChild(line(0, TOP - 4, 0, bottom + 3, "var(--ink)", { "stroke-opacity": 0.45, "pointer-events": "none" }));
    chart.addEventListener("click", ({ clientX }) => {
      const { x } = new DOMPoint(clientX).matrixTransform(chart.getScreenCTM().inverse());
      seek(Math.round(scale(left, right, 0, last)(x)));
    });
    return (step) => node.setAttribute("transform", `translate(${scale(0, last, left, right)(step)})`);
  }

  function curve(metric, last, who, about, seek) {
    const title = Format.words(metric.name);
    const [low, high] = range(metric.lines.flatMap(({ points }) => points.map(([, value]) => value)));
    // Two places could make both ends of a narrow range read the same.
    const shown = (value) => (high - low < 0.02 ? Format.number(value, 4) : Format.figure(value));

    function draw({ width, bottom }, key = []) {
      const [x, y] = [scale(0, last, LEFT, width - 6), scale(low, high, bottom, TOP)];
      const stairs = (points) =>
        points.map(([step, value], index) => `${index ? "H" : "M"}${x(step).toFixed(1)}${index ? "V" : " "}${y(value).toFixed(1)}`).join("") + `H${x(last)}`;
      const level = (seat, step) => metric.lines.find((one) => one.seat === seat).points.find(([at]) => at === step)[1];
      const swing = ({ step, seat, from, to }) =>
        s(
          "circle.swing",
          {
            cx: x(step), cy: y(level(seat, step)), r: 4, fill: "var(--paper)", stroke: Format.seatColour(seat), "stroke-width": 1.75,
            onclick: (event) => (event.stopPropagation(), seek(step)),
          },
          s("title", `Around step ${step}, ${who(seat)}: ${shown(from)} to ${shown(to)}`),
        );
      return canvas(
        width, bottom + 20 + 16 * key.length, metric.name,
        [low, high].map((at) => [line(LEFT, y(at), width - 6, y(at)), faint(LEFT - 6, y(at), shown(at), { "text-anchor": "end", "font-size": 11 })]),
        stepAxis(LEFT, width - 6, bottom, last, key),
        metric.lines.map(({ seat, points }) =>
          s("path", { d: stairs(points), fill: "none", stroke: Format.seatColour(seat), "stroke-width": 1.5, "stroke-linejoin": "round" })),
        metric.swings.map(swing),
      );
    }
    const [chart, now] = [draw(SHOWN), h("p.values", { style: { height: `${1.5 * Math.ceil(metric.lines.length / VALUES_A_LINE)}em` } })];
    const moveCursor = cursor(chart, { left: LEFT, right: SHOWN.width - 6, bottom: SHOWN.bottom, last }, seek);

    function mark(step) {
      moveCursor(step);
      Dom.fill(now, metric.lines.map(({ seat, points }) =>
        h("span", { title: who(seat) }, dot(seat), shown(points.findLast(([at]) => at <= step)?.[1]))));
    }
    const key = metric.lines.map(({ seat }) => [who(seat), Format.seatColour(seat)]);
    const save = Figure.saveButton(title, () => draw(SAVED, key), metric.about, { subject: about, notes: ["Rings mark the largest swings."] });
    return { node: h("figure.curve", h("div.heading", h("h3", title), save), h("p.caption", metric.about), chart, now), mark };
  }

  /** A metric that never moved needs no chart. */
  function steady({ name, about, lines }, who) {
    const values = lines.map(({ points }) => Format.figure(points[0][1]));
    const each = new Set(values).size === 1 ? h("span", values[0]) : lines.map(({ seat }, at) => h("span", { title: who(seat) }, dot(seat), values[at]));
    return h("li", { title: about }, Format.words(name), " ", each);
  }

  function create(metrics, last, who, about, seek) {
    const { moving = [], flat = [] } = Object.groupBy(metrics, ({ lines }) => (lines.some(({ points }) => points.length > 1) ? "moving" : "flat"));
    const curves = moving.map((metric) => curve(metric, last, who, about, seek));
    const seats = new Set(metrics.flatMap(({ lines }) => lines.map(({ seat }) => seat)));
    const node = metrics.length > 0 && h(
      "section.metrics",
      h("h2", "Metrics"),
      curves.length > 0 && h("p.caption", "Rings mark the largest swings. Click anywhere on a curve to go there."),
      h("p.legend", [...seats].sort((one, other) => one - other).map((seat) => h("span", dot(seat), who(seat)))),
      h("div.curves", curves.map((one) => one.node)),
      flat.length > 0 && h("div.steady", h("h4", "Never changed"), h("ul", flat.map((metric) => steady(metric, who)))),
    );
    return { node, mark: (step) => curves.forEach((one) => one.mark(step)) };
  }

  return { create, dot, range, stepAxis, cursor };
})();
