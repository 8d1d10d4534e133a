"use strict";
// Ability scores: a table and a chart for each group of players that can be compared.

const Abilities = (() => {
  const { h, s } = Dom;
  const { canvas, text, faint, line, scale } = Figure;
  const MOST_ON_A_RADAR = 6;
  const MIDDLE = { "text-anchor": "middle" };

  const words = (ability) => Format.words(ability).replace("Real time", "Real-time").replace("decision making", "decisions");
  const twoLines = (ability) => words(ability).split(/ (.*)/s).filter(Boolean);
  const fitsRadar = (abilities, rows) => abilities.length > 2 && rows.length <= MOST_ON_A_RADAR;

  /** Scores that run from `random` to `expert` may lie beyond both. */
  const bounds = (values) => [Math.min(0, 25 * Math.floor(Math.min(...values) / 25)), Math.max(100, ...values)];

  function radar(abilities, rows) {
    const [cx, cy, radius] = [190, 160, 116];
    const [low, high] = bounds(rows.flatMap(({ scores }) => abilities.map((ability) => scores[ability]?.mean ?? 0)));
    const point = (axis, value) => {
      const [angle, reach] = [(2 * Math.PI * axis) / abilities.length, scale(low, high, 0, radius)(value)];
      return [cx + Math.sin(angle) * reach, cy - Math.cos(angle) * reach];
    };

    function label(ability, axis) {
      const [x, y] = point(axis, high + 0.1 * (high - low));
      const anchor = { "text-anchor": Math.abs(x - cx) < 5 ? "middle" : x > cx ? "start" : "end" };
      const parts = twoLines(ability);
      const top = y + (y < cy - radius ? -3 - 15 * (parts.length - 1) : y > cy ? 4 : -8);
      return parts.map((part, index) => text(x, top + 15 * index, part, anchor));
    }

    const ring = (value) => [
      s("polygon", { points: abilities.map((_, axis) => point(axis, value)).join(" "), fill: "none", stroke: value % 100 ? "var(--rule)" : "var(--edge)" }),
      value % 50 === 0 && faint(cx + 5, point(0, value)[1] + 9, `${value}`, { "font-size": 10 }),
    ];

    // An ability that was not measured is a gap in the outline, never a zero.
    function shape({ scores }, index) {
      const colour = Format.colour(index);
      const points = abilities.map((ability, axis) => scores[ability] && point(axis, scores[ability].mean));
      return [
        points.every(Boolean) && s("polygon", { points: points.join(" "), fill: colour, "fill-opacity": 0.05 }),
        points.map((here, axis) => {
          const next = points[(axis + 1) % points.length];
          return here && [next && line(...here, ...next, colour, { "stroke-width": 1.75 }), s("circle", { cx: here[0], cy: here[1], r: 3, fill: colour })];
        }),
      ];
    }
    return canvas(
      2 * cx, 316, "Ability radar",
      [0, 25, 50, 75, 100].map(ring),
      abilities.map((ability, axis) => [line(cx, cy, ...point(axis, high)), label(ability, axis)]),
      rows.map(shape),
    );
  }

  /** A column of points for each score. `colourOf` gives a row's colour. */
  function columns(abilities, rows, colourOf = () => undefined) {
    const [left, wide, bottom] = [Charts.roomFor(rows) + 4, 140, 40 + 26 * rows.length];
    const names = ["overall", ...abilities];
    const range = bounds(rows.flatMap(({ scores }) => Object.values(scores).flatMap(({ low, high }) => [low, high])));
    const level = (row) => 51 + 26 * row;

    function column(ability, index) {
      const start = left + wide * index;
      const x = scale(...range, start + 48, start + wide - 8);
      return [
        twoLines(ability).map((part, row) => text(start + wide / 2 + 10, 8 + 15 * row, part, MIDDLE)),
        [0, 100].map((at) => [line(x(at), 36, x(at), bottom), faint(x(at), bottom + 12, `${at}`, MIDDLE)]),
        rows.map(({ scores: { [ability]: found } }, row) => [
          faint(start + 38, level(row), Format.number(found?.mean), { "text-anchor": "end" }),
          found && Charts.pointWithInterval(x, level(row), found.mean, found, colourOf(row)),
        ]),
      ];
    }
    return canvas(
      left + wide * names.length + 8, bottom + 22, "Abilities",
      rows.map((row, index) => text(left - 4, level(index), Charts.named(row), { "text-anchor": "end" })),
      names.map(column),
    );
  }

  /** A radar has no intervals, so the columns stand below it, and are its key. */
  function radarOverColumns(abilities, rows) {
    const charts = [radar(abilities, rows), columns(abilities, rows, Format.colour)];
    const [above, below] = charts.map((chart) => chart.viewBox.baseVal);
    const moved = (chart, x, y) => s("g", { transform: `translate(${x} ${y})` }, [...chart.childNodes]);
    return canvas(
      below.width, above.height + below.height, "Abilities",
      moved(charts[0], (below.width - above.width) / 2, 0), moved(charts[1], 0, above.height),
    );
  }

  function cell({ player, scores }, ability, pool) {
    const [found, digits] = [scores[ability], +(ability === "overall")];
    if (!found) return Links.missing();
    return Links.figure(Format.number(found.mean, digits, digits), { pool, player, ability }, Format.range(found), digits ? "td.number.strong" : undefined);
  }

  function table(abilities, rows, pool) {
    const names = ["overall", ...abilities];
    const dot = (index) => fitsRadar(abilities, rows) && h("i.dot", { style: { background: Format.colour(index) } });
    return Dom.table(
      "table.scores",
      [h("th", "Player"), names.map((ability) => h("th.number.wraps", words(ability))), !pool && h("th.number", { title: "The share of the rubric that it has played" }, "Coverage")],
      rows.map((row, index) => h(
        "tr",
        Links.name(row, dot(index)),
        names.map((ability) => cell(row, ability, pool)),
        !pool && h("td.number.muted", Format.percent(row.coverage)),
      )),
    );
  }

  const meaning = ({ rubric, anchored }) =>
    `Scores by the rubric ${rubric}, ${anchored ? "on which random play is 0 and the expert script is 100" : "from 0 to 100"}, with 95% intervals.`;

  /** A saved chart names its games, or the `subject`. `pool` is a key, unless the scores are the whole folder's. */
  function figure(site, data, rows, { title, remark = "", subject, pool, shown = (abilities) => table(abilities, rows, pool) }) {
    const abilities = data.abilities.filter((ability) => rows.some((row) => row.scores[ability]));
    const onRadar = fitsRadar(abilities, rows);
    const chart = () => (onRadar ? radarOverColumns : columns)(abilities, rows);
    const games = [...new Set(rows.flatMap((row) => Object.keys(row.games)))].map((game) => Format.game(site, game));
    const saved = {
      subject: subject ?? (games.length > 1 ? Format.counted(games.length, "game") : games[0]),
      notes: Ratings.footnotes(games, rows.some((row) => row.simulated.length > 0), rows),
    };
    return Figure.framed(
      { title, caption: meaning(data) + remark, chart, saved },
      onRadar ? h("div.abilities", radar(abilities, rows), shown(abilities)) : shown(abilities),
    );
  }

  /** A game's table has scores of its own matches alone. */
  function section(site, data, board) {
    const pool = board && Object.hasOwn(data.by_pool, board.key) ? board.key : undefined;
    const { scores, score_notes: notes } = pool ? data.by_pool[pool] : data;
    const groups = [...Map.groupBy(scores, (row) => row.group).values()];
    const figures = groups.map((rows, index) => figure(site, data, rows, {
      title: groups.length > 1 ? `Abilities, group ${index + 1}` : "Abilities",
      remark: groups.length > 1 ? " Groups met different scenes, seats or opponents, so compare only within one." : "",
      subject: board?.game ? Format.pool(site, board.pool) : null,
      pool,
    }));
    const rest = figures.slice(2);
    return [
      figures.slice(0, 2),
      rest.length > 0 && h("details.more", h("summary", Format.counted(rest.length, "more group")), rest),
      notes.length > 0 && h("details.more", h("summary", scores.length > 0 ? "Notes on the scores" : "Why there are no ability scores"), Dom.notes(notes)),
    ];
  }

  /** One player's, with a row for each ability. */
  function ofPlayer(site, data, row) {
    const shown = (abilities) => Dom.table(
      "table.own-scores",
      [h("th", "Ability"), h("th.number", "Score")],
      ["overall", ...abilities].map((ability) => h("tr", h("td", words(ability)), cell(row, ability))),
    );
    const remark = row.coverage < 0.9995 ? ` It has played ${Format.percent(row.coverage)} of the rubric.` : "";
    return figure(site, data, [row], { title: "Abilities", remark, shown });
  }

  return { section, ofPlayer };
})();
