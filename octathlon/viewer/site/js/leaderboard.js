"use strict";
// The front page.

const Leaderboard = (() => {
  const { h } = Dom;
  const RACES = "One-seat games are rated by who scored more on the same seed, but Wins counts outcomes against the game’s own rivals.";

  /** Players whose ratings read the same share a place. */
  const place = (board, { elo }) => 1 + board.ratings.findIndex((other) => Format.number(other.elo) === Format.number(elo));

  function ratings(board, link) {
    const [low, high] = Charts.span(board.ratings);
    const at = (value) => `${Figure.scale(low, high, 0, 100)(value)}%`;
    const ticks = Figure.ticks(low, high, 6);
    const calls = board.ratings.some((rating) => rating.calls);

    function row(rating) {
      const cell = (spec, shown, filter) => h(spec, h("a", { href: link({ player: rating.player, ...filter }) }, shown));
      const interval = rating.low === rating.high ? "fixed" : `${Format.number(rating.low)} to ${Format.number(rating.high)}`;
      return h(
        "tr",
        h("td.rank", place(board, rating)),
        cell("td.name", [rating.player, rating.flagged && " *"]),
        cell("td.number.strong", Format.number(rating.elo)),
        h("td.bar", h(
          "a.track", { href: link({ player: rating.player }), "aria-label": interval, title: interval },
          ticks.map((tick) => h("i.grid", { style: { left: at(tick) } })),
          h("i.interval", { style: { left: at(rating.low), right: `calc(100% - ${at(rating.high)})` } }),
          h("i.point", { style: { left: at(rating.elo) } }),
        )),
        cell("td.number.muted.wide", interval),
        cell("td.number", Format.number(rating.matches)),
        cell("td.number", Format.percent(rating.wins), { sort: "outcome" }),
        calls && (rating.calls
          ? [
              cell("td.number", Format.percent(rating.invalid, 1), { faults: "invalid" }),
              cell("td.number", Format.seconds(rating.latency)),
              cell("td.number", Format.dollars(rating.cost), { sort: "-cost" }),
            ]
          : [1, 2, 3].map(() => h("td.number.muted", "–"))),
      );
    }
    return h(
      "table.ratings",
      h("thead", h(
        "tr",
        h("th.rank"), h("th", "Player"), h("th.number", "Elo"),
        h("th.bar", h("span.track", ticks.map((tick) => h("span", { style: { left: at(tick) } }, Format.number(tick))))),
        h("th.number.wide", "95% interval"), h("th.number", "Matches"), h("th.number", { title: "A draw is half a win" }, "Wins"),
        calls && [
          h("th.number", { title: "The share of replies that were unreadable, ambiguous, illegal, cut off or refused" }, "Invalid"),
          h("th.number", { title: "Per decision, retries included" }, "Latency"),
          h("th.number", "Cost a match"),
        ],
      )),
      h("tbody", board.ratings.map(row)),
    );
  }

  function byGame(site, players, boards) {
    function cell(board, player) {
      const rating = board.ratings.find((other) => other.player === player);
      if (!rating) return h("td.number.muted", "–");
      const title = `95% interval: ${Format.number(rating.low)} to ${Format.number(rating.high)}`;
      const href = Route.to("matches", { pool: board.pool, player });
      return h(place(board, rating) === 1 ? "td.number.strong" : "td.number", h("a", { href, title }, Format.number(rating.elo)));
    }
    const heading = (board) => h("th.number.wraps", h("a", { href: Route.to("", { board: board.name }) }, tab(site, board)));
    return h(
      "figure",
      h("h2", "By game"),
      h("p.caption", "Elo in each game, with the best in bold. Each column is a scale of its own."),
      h("div.scroll", h(
        "table",
        h("thead", h("tr", h("th.wraps", "Player"), boards.map(heading))),
        h("tbody", players.map((player) => h("tr", h("td.name", player), boards.map((board) => cell(board, player))))),
      )),
    );
  }

  function puzzles(players) {
    const games = [...new Set(["all", ...players.flatMap((row) => Object.keys(row.games)).sort()])];
    function cell({ player, games: solved }, game) {
      if (!solved[game]) return h("td.number.muted", "–");
      const { mean, low, high, puzzles: count } = solved[game];
      const title = `95% interval: ${Format.percent(low)} to ${Format.percent(high)}`;
      const href = Route.to("matches", { game: "puzzles", player });
      return h("td.number", h("a", { href, title }, Format.percent(mean), h("small.muted", ` of ${Format.number(count)}`)));
    }
    return h(
      "figure",
      h("h2", "Puzzles"),
      h("p.caption", "The share solved. Compare only players that have faced the same puzzles."),
      h("div.scroll", h(
        "table.puzzles",
        h("thead", h("tr", h("th", "Player"), games.map((game) => h("th.number", Format.words(game))))),
        h("tbody", players.map((row) => h("tr", h("td.name", row.player), games.map((game) => cell(row, game))))),
      )),
    );
  }

  function tab(site, board) {
    if (!board.game) return board.name.replace(/ \(.*\)/, "");
    const detail = board.name.slice(board.game.length).replace(/^,? \(?|\)/g, "");
    return [Format.game(site, board.game), detail && h("small", ` ${detail}`)];
  }

  function boardSection(site, board) {
    const link = (filter) => Route.to("matches", { pool: board.pool, ...filter });
    const flags = board.ratings
      .filter((rating) => rating.flagged)
      .map((rating) => `* ${rating.player}: ${Format.percent(rating.fallback, 1)} of decisions fell back to random play.`);
    const caption = `${Format.pool(site, board.name)}. Bradley–Terry ratings on the Elo scale, ${board.zero}.`;
    return [Figure.framed("Ratings", caption, () => Charts.intervals(board), ratings(board, link)), Dom.notes([...flags, ...(board.races ? [RACES] : []), ...board.notes])];
  }

  function charts(board) {
    const link = (filter) => Route.to("matches", { pool: board.pool, ...filter });
    const unknown = board.ratings.filter((rating) => rating.calls && rating.cost == null).map((rating) => rating.player);
    const caption = ["Dotted lines are players that cost nothing.", unknown.length > 0 && ` No price is known for ${unknown.join(", ")}.`];
    const rates = ["Win rate of the row against the column, in percent. A draw is half a win.", board.races && " In a one-seat game, the higher score wins."];
    return h(
      "div.pair",
      Figure.framed("Head to head", rates, () => Charts.matrix(board, link)),
      board.ratings.some((rating) => rating.cost > 0) && Figure.framed("Rating against cost", caption, () => Charts.cost(board, link)),
    );
  }

  async function page({ site, query }) {
    const data = await Data.get("leaderboard");
    const board = data.boards.find(({ name }) => name === query.board) ?? data.boards[0];
    const counts = [[site.players.length, "player"], [Object.keys(site.games).length, "game"], [site.matches, "match"]];
    const overall = board && !board.game;
    return [
      h("h1", "Leaderboard"),
      h("p.lead", counts.map((count) => Format.counted(...count)).join(" · "), Matches.leftOut(site)),
      data.boards.length > 1 && h("nav.tabs", { "aria-label": "Games" }, data.boards.map((other) =>
        h("a", { href: Route.to("", { board: other.name }), "aria-current": other === board && "true" }, tab(site, other)))),
      board ? boardSection(site, board) : !data.puzzles.length && h("p.empty", site.matches ? "Nothing can be rated yet." : "No match has finished yet."),
      Abilities.section(data, Object.keys(site.games).length > 1 ? board?.game : null),
      overall && byGame(site, board.ratings.map((rating) => rating.player), data.boards.filter((other) => other.game)),
      board && charts(board),
      data.puzzles.length > 0 && puzzles(data.puzzles),
      Dom.notes(data.notes),
    ];
  }

  return { page };
})();
