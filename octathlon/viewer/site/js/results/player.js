"use strict";
// One player's page.

const Player = (() => {
  const { h } = Dom;
  const KINDS = { model: "A model", scripted: "A scripted player", human: "A person" };

  /** The few figures that sum it up. Each is a name, a figure, small print, and the query for its matches. */
  function headlines(player, { rated, scores, solved, totals }) {
    const [board, rating] = rated[0] ?? [];
    const whole = rated.length === 1 || (board && !board.game);
    const shown = [
      whole && ["Elo", Format.number(rating.elo), `place ${Ratings.place(board, rating)} of ${board.ratings.length}`, Ratings.rated(board, player)],
      scores && ["Overall score", Format.number(scores.scores.overall.mean, 1, 1), Format.range(scores.scores.overall), { player, ability: "overall" }],
      solved && ["Puzzles solved", Format.percent(solved.mean), `of ${Format.number(solved.puzzles)}`, { player, game: "puzzles" }],
      ["Matches", Format.number(totals.played), Format.counted(totals.decisions, "decision"), { player }],
      totals.calls > 0 && ["Cost", Format.dollars(totals.total_cost), Format.counted(totals.input_tokens + totals.output_tokens, "token"), { player, sort: "-cost" }],
    ];
    return h("div.headlines", shown.filter(Boolean).map(([name, figure, below, filter]) =>
      h("a.figure", { href: Route.to("matches", filter) }, h("h4", name), h("b", figure), h("small", below))));
  }

  function ratings(site, player, rated) {
    function row([board, rating]) {
      const counted = Ratings.rated(board, player);
      return h(
        "tr",
        h("td.name", h("a", { href: Ratings.address(board) }, Ratings.label(site, board))),
        h("td.number", `${Ratings.place(board, rating)} of ${board.ratings.length}`),
        Links.figure(Format.number(rating.elo), counted, Ratings.interval(rating), "td.number.strong"),
        Links.figure(Format.number(rating.matches), counted),
        Links.figure(Format.percent(rating.wins), { ...counted, sort: "outcome" }),
      );
    }
    const headings = [h("th", "Game"), ["Place", "Elo", "Matches", "Wins"].map((name) => h("th.number", name))];
    const caption = "Elo with its 95% interval. Each row is a scale of its own, and self-play does not count.";
    return rated.length > 0 && Figure.framed({ title: "Ratings", caption }, Dom.table("table.own-ratings", headings, rated.map(row)));
  }

  function spending(site, player, { games, totals }) {
    const first = ({ game }) => h("td.name", Format.game(site, game));
    const caption = "In all its finished matches, self-play included.";
    return totals.calls > 0 && Spending.figure("Game", games, totals, { caption, first, filter: ({ game }) => ({ player, game, sort: "-cost" }) });
  }

  async function page({ site, query, signal }) {
    const player = query.name;
    const key = site.player_keys[site.players.indexOf(player)];
    if (!key) throw new Error("No player here has that name.");
    const [data, profile] = await Promise.all([Data.get("leaderboard"), Data.latest(`player/${key}`)]);
    const own = (rows) => rows.find((row) => row.player === player);
    const rated = data.boards.map((board) => [board, own(board.ratings)]).filter(([, rating]) => rating);
    const scores = own(data.scores);
    return [
      h("div.heading.who",
        h("div", h("h1", player), h("p.lead", KINDS[profile.kind], profile.answered_by.length > 0 && `, answered by ${profile.answered_by.join(", ")}`)),
        site.players.length > 1 && Dom.select("Player", site.players.map((name) => [name, name]), player, (name) => Route.go("player", { name }))),
      headlines(player, { rated, scores, solved: own(data.puzzles)?.games.all, totals: profile.totals }),
      scores && Abilities.ofPlayer(site, data, scores),
      ratings(site, player, rated),
      spending(site, player, profile),
      PlayerMistakes.replies(player, profile),
      profile.totals.calls > 0 && (await Search.section({ site, player, words: query.words, signal })),
      PlayerMistakes.graded(site, profile),
    ];
  }

  return { page };
})();
