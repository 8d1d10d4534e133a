"use strict";
// The charts of one leaderboard. Names are never cut: a chart grows to hold them.

const Charts = (() => {
  const { s } = Dom;
  const { canvas, text, faint, line, scale, ticks, width } = Figure;
  const END = { "text-anchor": "end" };
  const MIDDLE = { "text-anchor": "middle" };
  const LONGEST_HEADING = 12;

  const named = ({ player, flagged }) => (flagged ? `${player} *` : player);
  const roomFor = (rows) => Math.max(...rows.map((row) => width(named(row))));

  function span(intervals) {
    const low = Math.min(...intervals.map((one) => one.low));
    const high = Math.max(...intervals.map((one) => one.high));
    const margin = (high - low) * 0.08 || 50;
    return [low - margin, high + margin];
  }

  const pointWithInterval = (x, y, value, { low, high }) => [
    line(x(low), y, x(high), y, "var(--accent)", { "stroke-width": 4, "stroke-opacity": 0.4, "stroke-linecap": "round" }),
    s("circle", { cx: x(value), cy: y, r: 4.5, fill: "var(--accent)" }),
  ];

  function intervals({ ratings }, measure = "Elo") {
    const left = roomFor(ratings) + 14;
    const [right, bottom] = [left + 380, 24 + 26 * ratings.length];
    const x = scale(...span(ratings), left, right);
    return canvas(
      right + 170, bottom + 42, "Ratings",
      ticks(...span(ratings), 6).map((at) => [line(x(at), 20, x(at), bottom), faint(x(at), bottom + 12, Format.number(at), MIDDLE)]),
      faint((left + right) / 2, bottom + 32, `${measure}, with its 95% interval`, MIDDLE),
      faint(right + 50, 8, measure, END),
      faint(right + 170, 8, "95% interval", END),
      ratings.map((rating, row) => {
        const y = 35 + 26 * row;
        return [
          text(left - 14, y, named(rating), END),
          pointWithInterval(x, y, rating.elo, rating),
          text(right + 50, y, Format.number(rating.elo), END),
          faint(right + 170, y, Ratings.interval(rating), END),
        ];
      }),
    );
  }

  /** Columns are headed by names if all are short, and otherwise by the numbers of the rows. */
  const isNumbered = (rows) => rows.length > 6 || rows.some(({ player }) => player.length > LONGEST_HEADING);
  const tint = (share) => ({ colour: share < 0.5 ? "var(--series-1)" : "var(--accent)", strength: 0.07 + Math.abs(share - 0.5) * 0.85 });

  function matrix({ ratings, matrix: shares }) {
    const numbered = isNumbered(ratings);
    const left = roomFor(ratings) + (numbered ? 40 : 12);
    const [wide, high] = [numbered ? 42 : Math.max(56, roomFor(ratings) + 4), 32];

    function cell(share, row, column) {
      const [x, y] = [left + column * wide, 24 + row * high];
      const box = { x: x + 1, y: y + 1, width: wide - 2, height: high - 2, rx: 3 };
      if (share == null) return s("rect", { ...box, fill: "none", stroke: "var(--rule)", "stroke-dasharray": "2 3" });
      const { colour, strength } = tint(share);
      return [s("rect", { ...box, fill: colour, "fill-opacity": strength }), text(x + wide / 2, y + high / 2, Format.number(100 * share), MIDDLE)];
    }
    return canvas(
      left + wide * ratings.length, 24 + high * ratings.length, "Win rates",
      ratings.map((rating, index) => [
        faint(left + (index + 0.5) * wide, 10, numbered ? `${index + 1}` : rating.player, MIDDLE),
        numbered && faint(0, 24 + (index + 0.5) * high, `${index + 1}`),
        text(numbered ? 28 : 0, 24 + (index + 0.5) * high, named(rating)),
      ]),
      shares.map((own, row) => own.map((share, column) => cell(share, row, column))),
    );
  }

  /** Levels as near to the `wanted` ones, which ascend, as a `gap` between them and the bounds allow. */
  function spread(wanted, gap, top, bottom) {
    const levels = [];
    for (const level of wanted) levels.push(Math.max(level, (levels.at(-1) ?? top - gap) + gap));
    for (let at = levels.length - 1; at >= 0; at--) levels[at] = Math.min(levels[at], (levels[at + 1] ?? bottom + gap) - gap);
    return levels;
  }

  /**
   * Long names cannot stand among the points, so each point has a number, and a line to its name at the side.
   * A player that costs nothing has no place on a logarithmic axis, and is a level line.
   */
  function cost({ ratings }, link, plotWidth = 480) {
    const LABEL_HEIGHT = 36;
    const shown = ratings.filter((rating) => !rating.calls || rating.cost != null);
    const paid = shown.filter((rating) => rating.cost > 0);
    const [left, right, bottom] = [64, 64 + plotWidth, Math.max(260, LABEL_HEIGHT * shown.length + 8)];
    const powers = paid.map((rating) => Math.log10(rating.cost));
    const [first, last] = [Math.floor(Math.min(...powers) - 0.1), Math.ceil(Math.max(...powers) + 0.1)];
    const x = scale(first, last, left + 10, right - 20);
    const range = span(shown.map((rating) => (rating.cost > 0 ? rating : { low: rating.elo, high: rating.elo })));
    const y = scale(...range, bottom, 10);
    const levels = spread(shown.map(({ elo }) => y(elo)), LABEL_HEIGHT, 10, bottom - 10);
    const detail = (rating) => `${Format.number(rating.elo)} Elo, ${rating.cost > 0 ? `${Format.dollars(rating.cost)} a match` : "no cost"}`;

    const marks = shown.map((rating, index) => {
      const [isPaid, level] = [rating.cost > 0, levels[index]];
      const colour = isPaid ? Format.colour(index) : "var(--muted)";
      const at = isPaid ? x(Math.log10(rating.cost)) : left;
      const badge = (cx, cy) => [
        s("circle", { cx, cy, r: 8.5, fill: colour, stroke: "var(--paper)" }),
        text(cx, cy, `${index + 1}`, { ...MIDDLE, fill: "var(--paper)", "font-size": 10.5 }),
      ];
      const route = [at, y(rating.elo), right, y(rating.elo), right + 36, level, right + 46, level].join(" ");
      return {
        lines: [
          s("polyline", { points: route, fill: "none", stroke: colour, "stroke-opacity": isPaid ? 0.35 : 0.8, "stroke-dasharray": !isPaid && "2 4" }),
          isPaid && line(at, y(rating.low), at, y(rating.high), colour, { "stroke-opacity": 0.5, "stroke-width": 2 }),
        ],
        labels: s(
          "a.figure", { href: link(rating.player) },
          isPaid && badge(at, y(rating.elo)),
          badge(right + 50, level),
          text(right + 66, level - 1, named(rating)),
          faint(right + 66, level + 14, detail(rating), { "font-size": 11 }),
        ),
      };
    });
    const labelRoom = Math.max(roomFor(shown), ...shown.map((rating) => width(detail(rating), 11)));
    const every = Math.ceil((last - first) / (plotWidth / 70));
    return canvas(
      right + 66 + labelRoom, bottom + 44, "Rating against cost",
      line(left, bottom, right, bottom, "var(--muted)"),
      line(left, 10, left, bottom, "var(--muted)"),
      ticks(...range, 5).map((at) => [line(left - 4, y(at), left, y(at), "var(--muted)"), faint(left - 8, y(at), Format.number(at), END)]),
      Array.from({ length: last - first + 1 }, (_, index) => first + index).map((power, index) => [
        line(x(power), bottom, x(power), bottom + 4, "var(--muted)"),
        index % every === 0 && faint(x(power), bottom + 14, `$${Format.number(10 ** power, 10, power < 0 ? 2 : 0)}`, MIDDLE),
      ]),
      faint((left + right) / 2, bottom + 34, "US dollars a match, on a log scale", MIDDLE),
      faint(8, bottom / 2, "Elo, with its 95% interval", { ...MIDDLE, transform: `rotate(-90 8 ${bottom / 2})` }),
      marks.map((mark) => mark.lines),
      marks.map((mark) => mark.labels),
    );
  }

  return { named, roomFor, span, pointWithInterval, isNumbered, tint, intervals, matrix, cost };
})();
