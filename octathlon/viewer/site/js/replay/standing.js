"use strict";
// How each graded seat stood after each of its moves, with a drop for each blunder. It lies under the slider.

const Standing = (() => {
  const { h, s, fill } = Dom;
  const { canvas, faint, line, scale } = Figure;
  const [TOP, SHOWN_BOTTOM] = [6, 70];
  const THUMB = 7; // The slider's thumb stops so far from each end.
  const SAVED = { left: 44, right: 714, bottom: 240 };
  const MOST_FIGURES = 2;

  const figure = (value, { chance }) => (chance ? Format.percent(value) : Format.figure(value));

  function loss({ loss: amount, error }, { chance, unit }) {
    const number = (value) => (chance ? Format.number(100 * value, 1) : Format.number(value, amount < 0.1 ? 3 : amount < 10 ? 2 : 1));
    const measured = `${number(amount)}${error ? ` ± ${number(error)}` : ""}`;
    return chance ? `lowers the chance of winning by ${measured} percentage points` : `loses ${measured} in ${unit}`;
  }

  function missing({ command, impossible = "The grader judged none of these decisions." }) {
    const advice = command ? ["To see blunders and better moves, run ", h("code", command), Data.served ? " and reload." : " and write the report again."] : impossible;
    return { caption: h("p.graded", advice), mark() {} };
  }

  function create({ grades, moments }, decisions, who, about, seek, open) {
    const graded = decisions.filter(({ grade }) => grade?.value != null);
    if (graded.length === 0) return missing(grades);
    const last = moments.length - 1;
    const title = grades.chance ? "Chance of winning" : "Graded position";
    const caption = grades.chance ? "The grader judges the chance from what the seat knew." : `The position is measured in ${grades.unit}.`;
    const after = ({ grade }) => (grades.chance ? Math.min(1, Math.max(0, grade.value - grade.loss)) : grade.value - grade.loss);
    const [low, high] = grades.chance ? [0, 1] : Curves.range(graded.flatMap((one) => [one.grade.value, after(one)]));
    const levels = grades.chance ? [0, 0.5, 1] : [low, high, ...(Math.min(-low, high) > (high - low) / 5 ? [0] : [])];
    const bySeat = [...Map.groupBy(graded, ({ seat }) => seat)].sort(([one], [other]) => one - other);

    function parts({ left, right, bottom }) {
      const [x, y] = [scale(0, last, left, right), scale(low, high, bottom, TOP)];
      const point = (at, value) => `${x(at).toFixed(1)} ${y(value).toFixed(1)}`;
      const path = (own) => `M${point(Math.max(0, own[0].at - 1), own[0].grade.value)}${own.map((one) => `L${point(one.at, after(one))}`).join("")}`;
      const blunder = (one) => s(
        "g.drop", { onclick: (event) => (event.stopPropagation(), open(one)) },
        s("title", `Step ${one.at}, ${who(one.seat)}: a blunder that ${loss(one.grade, grades)}`),
        line(x(one.at), y(one.grade.value), x(one.at), y(after(one)), "var(--blunder)"),
        s("circle", { cx: x(one.at), cy: y(after(one)), r: 4, fill: "var(--blunder)", stroke: "var(--paper)" }),
      );
      return [
        levels.map((at) => [line(left, y(at), right, y(at)), faint(left - 7, y(at), figure(at, grades), { "text-anchor": "end", "font-size": 11 })]),
        bySeat.map(([seat, own]) => s("path", { d: path(own), fill: "none", stroke: Format.seatColour(seat), "stroke-width": 1.75, "stroke-linejoin": "round" })),
        graded.filter(({ grade }) => grade.blunder).map(blunder),
      ];
    }

    const [chart, now] = [h("div.standing"), h("p.now")];
    let [step, moveCursor] = [0];

    /** It is drawn at the slider's width, so that each step lies under its place on the slider. */
    new ResizeObserver(([{ contentRect: { width } }]) => {
      if (!width) return;
      const box = { left: THUMB, right: width - THUMB, bottom: SHOWN_BOTTOM };
      fill(chart, canvas(width, SHOWN_BOTTOM + TOP, title, parts(box)));
      (moveCursor = Curves.cursor(chart.firstChild, { ...box, last }, seek))(step);
    }).observe(chart);

    function mark(at) {
      step = at;
      moveCursor?.(step);
      fill(now, bySeat.length <= MOST_FIGURES && bySeat.map(([seat, own]) => {
        const latest = own.findLast((one) => one.at <= step);
        return h("span", { title: who(seat) }, Curves.dot(seat), figure(latest ? after(latest) : own[0].grade.value, grades));
      }));
    }

    const key = bySeat.map(([seat]) => [who(seat), Format.seatColour(seat)]);
    const saved = () =>
      canvas(SAVED.right + 6, SAVED.bottom + 20 + 16 * key.length, title, parts(SAVED), Curves.stepAxis(SAVED.left, SAVED.right, SAVED.bottom, last, key));
    const save = Figure.saveButton(title, saved, caption, { subject: about, notes: ["A dot is a blunder. Its line rises to what the best move was worth."] });
    return { chart: [h("div.standing-now", h("h3", title), now), chart, save], caption: h("p.graded", caption), mark };
  }

  return { create, loss };
})();
