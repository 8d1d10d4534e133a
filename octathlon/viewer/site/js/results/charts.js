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

  const pointWithInterval = (x, y, value, { low, high }, colour = "var(--accent)") => [
    line(x(low), y, x(high), y, colour, { "stroke-width": 4, "stroke-opacity": 0.4, "stroke-linecap": "round" }),
    s("circle", { cx: x(value), cy: y, r: 4.5, fill: colour }),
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

  return { named, roomFor, span, pointWithInterval, isNumbered, tint, intervals, matrix };
})();
