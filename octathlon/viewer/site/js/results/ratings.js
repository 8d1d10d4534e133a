"use strict";
// The figures of one leaderboard. Each links to the matches that it counts: self-play has a cost, but no rating.

const Ratings = (() => {
  const { h } = Dom;
  const RACES = "One-seat games are rated by who scored more on the same seed, but Wins counts outcomes against the game’s own rivals.";

  /** Players whose ratings read the same share a place. */
  const place = (board, { elo }) => 1 + board.ratings.findIndex((other) => Format.number(other.elo) === Format.number(elo));
  const interval = (rating) => (rating.low === rating.high ? "fixed" : Format.range(rating));
  const rated = (board, player) => ({ pool: board.key, player, rated: 1 });
  const address = (board) => Route.to("", { board: board.key, group: board.group > 1 ? board.group : "" });

  function label(site, board) {
    if (!board.game) return board.name.replace(/ \(.*\)/, "");
    const detail = board.name.slice(board.game.length).replace(/^,? \(?|\)/g, "");
    return [Format.game(site, board.game), detail && h("small", ` ${detail}`)];
  }

  /** What the reader of a saved chart must know. */
  const footnotes = (games, simulated, rows) => [
    ...(games.length > 1 ? [`Games: ${games.join(", ")}.`] : []),
    ...(simulated ? ["Includes results from a simulator."] : []),
    ...(rows.some((row) => row.flagged) ? ["* Many of its decisions fell back to random play, after no valid reply."] : []),
  ];

  function saved(site, board) {
    const games = board.games.map((game) => Format.game(site, game));
    const subject = board.game ? Format.pool(site, board.name) : board.name.replace(/, with a simulator[^)]*/, "");
    return { subject, notes: footnotes(games, board.simulated, board.ratings) };
  }

  function table(board) {
    const [low, high] = Charts.span(board.ratings);
    const at = (value) => `${Figure.scale(low, high, 0, 100)(value)}%`;
    const ticks = Figure.ticks(low, high, 6);
    const calls = board.ratings.some((rating) => rating.calls);

    // On a phone there are no headings, and each of these cells names itself.
    const fact = (name, cell) => (cell.setAttribute("data-name", name), cell.classList.add("fact"), cell);

    function row(rating) {
      const [counted, played] = [rated(board, rating.player), { pool: board.key, player: rating.player }];
      return h(
        "tr",
        h("td.rank", place(board, rating)),
        Links.name(rating),
        Links.figure(Format.number(rating.elo), counted, null, "td.number.strong.elo"),
        h("td.bar", h(
          "span.track",
          ticks.map((tick) => h("i.grid", { style: { left: at(tick) } })),
          h("i.interval", { style: { left: at(rating.low), right: `calc(100% - ${at(rating.high)})` } }),
          h("i.point", { style: { left: at(rating.elo) } }),
        )),
        Links.figure(interval(rating), counted, null, "td.number.muted.range"),
        fact(rating.matches === 1 ? "match" : "matches", Links.figure(Format.number(rating.matches), counted)),
        fact("wins", Links.figure(Format.percent(rating.wins), { ...counted, sort: "outcome" })),
        calls && (rating.calls
          ? [
              fact("invalid", Links.figure(Format.percent(rating.invalid, 1), { ...played, sort: "-faults" })),
              fact("latency", Links.figure(Format.seconds(rating.latency), played)),
              fact("a match", Links.figure(Format.dollars(rating.cost), { ...played, sort: "-cost" })),
            ]
          : [1, 2, 3].map(() => h("td.number.muted.none", "–"))),
      );
    }
    const headings = [
      h("th.rank"), h("th", "Player"), h("th.number", "Elo"),
      h("th.bar", h("span.track", ticks.map((tick) => h("span", { style: { left: at(tick) } }, Format.number(tick))))),
      h("th.number", "95% interval"),
      h("th.number", { title: "Not counting self-play" }, "Matches"), h("th.number", { title: "A draw is half a win" }, "Wins"),
      calls && [
        h("th.number", { title: "The share of replies that were unreadable, ambiguous, illegal, cut off or refused" }, "Invalid"),
        h("th.number", { title: "Per decision, retries included" }, "Latency"),
        h("th.number.wraps", "Cost a match"),
      ],
    ];
    return Dom.table(calls ? "table.ratings.with-calls" : "table.ratings", headings, board.ratings.map(row));
  }

  function section(site, board) {
    const flags = board.ratings
      .filter((rating) => rating.flagged)
      .map((rating) => `* ${rating.player}: ${Format.percent(rating.fallback, 1)} of decisions fell back to random play.`);
    const caption = `Bradley–Terry ratings on the Elo scale, ${board.zero}, with 95% intervals.`;
    const about = saved(site, board);
    const chart = () => Charts.intervals(board);
    return [
      Figure.framed({ title: "Ratings", caption, chart, saved: { ...about, notes: [...about.notes, ...board.notes] } }, table(board)),
      Dom.notes([...(!board.game && board.simulated ? [`${Format.pool(site, board.name)}.`] : []), ...flags, ...(board.races ? [RACES] : []), ...board.notes]),
    ];
  }

  function headToHead(site, board) {
    const numbered = Charts.isNumbered(board.ratings);

    function cell(share, player, against) {
      if (share == null) return h("td");
      const { colour, strength } = Charts.tint(share);
      const href = Route.to("matches", { pool: board.key, player, against });
      const style = { background: `color-mix(in srgb, ${colour} ${100 * strength}%, transparent)` };
      return h("td", h("a.figure", { href, style, title: `${player} against ${against}` }, Format.number(100 * share)));
    }
    const caption = `Win rate of the row against the column, in percent. A draw is half a win.${board.races ? " In a one-seat game, the higher score wins." : ""}`;
    return Figure.framed({ title: "Head to head", caption, chart: () => Charts.matrix(board), saved: saved(site, board) }, Dom.table(
      "table.matrix",
      [h("th"), board.ratings.map(({ player }, index) => h("th", { title: player }, numbered ? index + 1 : player))],
      board.ratings.map((rating, row) => h(
        "tr",
        Links.name(rating, numbered && h("span.index", row + 1)),
        board.matrix[row].map((share, column) => cell(share, rating.player, board.ratings[column].player)),
      )),
    ));
  }

  function againstCost(site, board) {
    if (!board.ratings.some((rating) => rating.cost > 0)) return null;
    const unknown = board.ratings.filter((rating) => rating.calls && rating.cost == null).map((rating) => rating.player);
    const caption = [
      `Elo, ${board.zero}.`,
      board.ratings.some((rating) => !rating.calls || rating.cost === 0) && "Dotted lines are players that cost nothing.",
      unknown.length > 0 && `No price is known for ${unknown.join(", ")}.`,
    ].filter(Boolean).join(" ");
    const onPage = [h("div.wide", CostChart.draw(board)), h("div.narrow", CostChart.draw(board, { plotWidth: 290, keyBelow: true }))];
    return Figure.framed({ title: "Rating against cost", caption, chart: () => CostChart.draw(board), saved: saved(site, board) }, onPage);
  }

  return { place, interval, rated, address, label, footnotes, section, headToHead, againstCost };
})();
