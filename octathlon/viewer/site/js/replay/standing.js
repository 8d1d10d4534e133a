"use strict";
// How each graded seat stood after each of its moves, with a drop for each blunder.

const Standing = (() => {
  const { h, s, fill } = Dom;
  const { canvas, faint, line, scale } = Figure;
  const [LEFT, TOP] = [38, 8];
  const [SHOWN, SAVED] = [{ width: 360, bottom: 96 }, { width: 720, bottom: 240 }];

  const figure = (value, { chance }) => (chance ? Format.percent(value) : Format.figure(value));

  function loss(amount, error, { chance, unit }) {
    const number = (value) => (chance ? Format.number(100 * value, 1) : Format.number(value, amount < 0.1 ? 3 : amount < 10 ? 2 : 1));
    return `${number(amount)}${error ? ` ± ${number(error)}` : ""} ${chance ? "points in 100 of its chance of winning" : `in ${unit}`}`;
  }

  function missing({ command, impossible, unit }) {
    const advice = impossible ? `No grades: ${impossible}.`
      : unit ? "These grades hold no curve. Run “octathlon grade” again, and reload."
      : ["For a curve with the blunders and better moves, run ", h("code", command), " and open the match again."];
    return { node: h("p.ungraded", advice), mark() {} };
  }

  function create({ grades, moments }, decisions, who, about, seek, open) {
    const graded = decisions.filter(({ grade }) => grade?.value != null);
    if (graded.length === 0) return grades.unit && !decisions.some(({ grade }) => grade) ? missing({ impossible: "the grader judges none of these decisions" }) : missing(grades);
    const last = moments.length - 1;
    const title = grades.chance ? "Chance of winning" : "Graded position";
    const unit = grades.chance ? "As the grader judges it from what the seat knew." : `In ${grades.unit}.`;
    const after = ({ grade }) => (grades.chance ? Math.min(1, Math.max(0, grade.value - grade.loss)) : grade.value - grade.loss);
    const values = graded.flatMap((one) => [one.grade.value, after(one)]);
    const [low, high] = grades.chance ? [0, 1] : Curves.range(values);
    const bySeat = [...Map.groupBy(graded, ({ seat }) => seat)].sort(([one], [other]) => one - other);

    function draw({ width, bottom }, key = []) {
      const [x, y] = [scale(0, last, LEFT, width - 6), scale(low, high, bottom, TOP)];
      const levels = grades.chance ? [0, 0.5, 1] : [low, high, ...(Math.min(-low, high) > (high - low) / 6 ? [0] : [])];
      const path = (own) => `M${x(Math.max(0, own[0].at - 1))} ${y(own[0].grade.value)}${own.map((one) => `L${x(one.at).toFixed(1)} ${y(after(one)).toFixed(1)}`).join("")}`;
      const blunder = (one) => s(
        "g.drop", { onclick: (event) => (event.stopPropagation(), open(one)) },
        s("title", `Step ${one.at}, ${who(one.seat)}: a blunder that loses ${loss(one.grade.loss, one.grade.error, grades)}`),
        line(x(one.at), y(one.grade.value), x(one.at), y(after(one)), "var(--blunder)"),
        s("circle", { cx: x(one.at), cy: y(after(one)), r: 3.25, fill: "var(--blunder)", stroke: "var(--paper)" }),
      );
      return canvas(
        width, bottom + 20 + 16 * key.length, title,
        levels.map((at) => [line(LEFT, y(at), width - 6, y(at)), faint(LEFT - 6, y(at), figure(at, grades), { "text-anchor": "end", "font-size": 11 })]),
        Curves.stepAxis(LEFT, width - 6, bottom, last, key),
        bySeat.map(([seat, own]) => s("path", { d: path(own), fill: "none", stroke: Format.seatColour(seat), "stroke-width": 1.75, "stroke-linejoin": "round" })),
        graded.filter(({ grade }) => grade.blunder).map(blunder),
      );
    }
    const [chart, now] = [draw(SHOWN), h("span.now")];
    const moveCursor = Curves.cursor(chart, { left: LEFT, right: SHOWN.width - 6, bottom: SHOWN.bottom, last }, seek);

    function mark(step) {
      moveCursor(step);
      fill(now, bySeat.length < 3 && bySeat.map(([seat, own]) => {
        const latest = own.findLast(({ at }) => at <= step);
        return h("span", { title: who(seat) }, Curves.dot(seat), figure(latest ? after(latest) : own[0].grade.value, grades));
      }));
    }
    const key = [...bySeat.map(([seat]) => [who(seat), Format.seatColour(seat)]), ["Dots are blunders, each below what the best move was worth", "var(--blunder)"]];
    const save = Figure.saveButton(title, () => draw(SAVED, key), `${about}. ${unit}`);
    return { node: h("figure.standing", h("div.heading", h("h3", title, now), save), h("p.caption", unit), chart), mark };
  }

  return { create, loss };
})();
