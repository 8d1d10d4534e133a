"use strict";
// The front page.

const Leaderboard = (() => {
  const { h } = Dom;

  function byGame(site, overall, boards) {
    function cell(board, player) {
      const rating = board.ratings.find((other) => other.player === player);
      if (!rating) return Links.missing();
      const spec = Ratings.place(board, rating) === 1 ? "td.number.strong" : undefined;
      return Links.figure(Format.number(rating.elo), Ratings.rated(board, player), Ratings.interval(rating), spec);
    }
    const heading = (board) => h("th.number.wraps", h("a", { href: Ratings.address(board) }, Ratings.label(site, board)));
    return Figure.framed(
      { title: "By game", caption: "Elo in each game with its 95% interval, and the best in bold. Each column is a scale of its own." },
      Dom.table(
        "table.by-game",
        [h("th", "Player"), boards.map(heading)],
        overall.ratings.map(({ player }) => h("tr", Links.name({ player }), boards.map((board) => cell(board, player)))),
      ),
    );
  }

  function puzzles({ puzzles: rows, puzzle_games: titles }) {
    const games = Object.entries({ all: "All", ...titles });
    const cell = ({ player, games: solved }, game) =>
      solved[game] ? PuzzleList.share(solved[game], Route.to("matches", { game: "puzzles", scene: game === "all" ? "" : game, player })) : Links.missing();
    const heading = ([game, title]) => h("th.number.wraps", h("a", { href: Route.to("puzzles", { game: game === "all" ? "" : game }) }, title));
    return Figure.framed(
      { title: "Puzzles", caption: PuzzleList.CAPTION },
      Dom.table("table.shares", [h("th", "Player"), games.map(heading)], rows.map((row) => h("tr", Links.name(row), games.map(([game]) => cell(row, game))))),
    );
  }

  function spending(board) {
    const rows = board.ratings.filter((rating) => rating.calls);
    const filter = ({ player }) => ({ pool: board.key, player, sort: "-cost" });
    const caption = "In the finished matches of this tab, self-play included.";
    return rows.length > 0 && Spending.figure("Player", rows, board.spent, { caption, first: Links.name, filter });
  }

  async function page({ site, query }) {
    const data = await Data.get("leaderboard");
    const ofPool = data.boards.filter(({ key }) => key === query.board);
    const board = ofPool.find(({ group }) => `${group}` === query.group) ?? ofPool[0] ?? data.boards[0];
    const games = Object.keys(site.games).filter((game) => game !== "puzzles");
    const counts = [[site.players.length, "player"], [games.length, "game"], [site.matches, "match"]];
    const tab = (other) => h("a", { href: Ratings.address(other), "aria-current": other === board && "true" }, Ratings.label(site, other));
    return [
      h("h1", "Leaderboard"),
      h("p.lead", counts.filter(([count, noun]) => count || noun === "match").map((count) => Format.counted(...count)).join(" · "), Spending.inWords(data.spent), Matches.leftOut(site)),
      board && h("nav.tabs", { "aria-label": "Games" }, data.boards.map(tab)),
      board ? Ratings.section(site, board) : !data.puzzles.length && h("p.empty", site.matches ? "Nothing can be rated yet." : "No match has finished yet."),
      Abilities.section(site, data, board),
      board && [
        !board.game && byGame(site, board, data.boards.filter((other) => other.game)),
        Ratings.headToHead(site, board),
        Ratings.againstCost(site, board),
        spending(board),
      ],
      data.puzzles.length > 0 && puzzles(data),
      Dom.notes(data.notes),
    ];
  }

  return { page };
})();
