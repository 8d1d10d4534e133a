"use strict";
// The puzzles, with each player's share solved and its result in each.

const PuzzleList = (() => {
  const { h, select } = Dom;
  const PAGE = 50;
  const CAPTION = "The share solved, with its 95% interval. Compare only players that have faced the same puzzles.";
  const FILTERS = ["game", "theme", "difficulty", "player"];

  const share = (found, href) =>
    h("td.number", h("a.figure", { href }, Format.percent(found.mean), h("span.muted", ` of ${Format.number(found.puzzles)}`)),
      h("small", Format.range(found, (part) => Format.number(100 * part))));

  /** Of an address's query, what narrows the list. A puzzle's page keeps it, to know which comes next. */
  const narrowing = (query) => Object.fromEntries(FILTERS.map((key) => [key, query[key]]));

  const chosen = ({ rows }, query) =>
    rows.filter((row) =>
      ["game", "theme", "difficulty"].every((key) => !query[key] || row[key] === query[key]) &&
      (!query.player || row.attempts.some(({ player }) => player === query.player)));

  /** A report holds the positions of only so many. */
  const canBeTried = (site, row) => site.puzzles?.includes(row.number) ?? true;

  /** The reader's first answer to each puzzle, by its number. It stays in this browser. */
  const tried = () => Stored.forGood.get("puzzles") ?? {};
  const noteTry = (number, solved) => Stored.forGood.set("puzzles", { [number]: solved, ...tried() });

  const verdict = ({ solved, answered = true }) => (solved ? "solved" : answered ? "missed" : "gave no valid reply");
  function mark(attempt) {
    const title = `${attempt.player}: ${verdict(attempt)}`;
    const link = attempt.match && { href: Route.to(`match/${attempt.match}`) };
    return h(`${link ? "a" : "span"}.tick.${attempt.solved ? "solved" : "missed"}`, { ...link, title, "aria-label": title }, attempt.solved ? "✓" : "×");
  }

  function shares(data, query, numbered) {
    const { groups, difficulties } = data.shares[query.game ?? "all"];
    const names = [...new Set(groups.flatMap((row) => Object.keys(row.games)))].filter((name) => name !== "all").sort();
    const levels = data.difficulties.filter((level) => difficulties.some((row) => row.games[level]));

    function row({ player, games: solved }, index) {
      const cell = (found, filter) => (found ? share(found, Route.to("puzzles", { game: query.game, player, ...filter })) : Links.missing());
      const byLevel = difficulties.find((other) => other.player === player).games;
      return h(
        "tr",
        Links.name({ player }, numbered && h("span.index", index + 1)),
        cell(solved.all),
        names.map((name) => cell(solved[name], { [query.game ? "theme" : "game"]: name })),
        levels.map((difficulty) => cell(byLevel[difficulty], { difficulty })),
      );
    }
    const headings = ["All", ...names.map((name) => (query.game ? Format.words(name) : data.games[name])), ...levels.map(Format.words)];
    return groups.length > 0 && Figure.framed(
      { title: "Solved", caption: CAPTION },
      Dom.table("table.shares", [h("th", "Player"), headings.map((name) => h("th.number.wraps", name))], groups.map(row)),
    );
  }

  function filters(data, query, players, change) {
    const any = (names, words = Format.words) => [["", "Any"], ...names.map((name) => [name, words(name)])];
    const themes = [...new Set(chosen(data, { game: query.game }).map((row) => row.theme))].sort();
    return h(
      "div.filters",
      select("Theme", any(themes), query.theme, (theme) => change({ theme })),
      select("Difficulty", any(data.difficulties), query.difficulty, (difficulty) => change({ difficulty })),
      players.length > 0 && select("Faced by", any(players, String), query.player, (player) => change({ player })),
    );
  }

  async function page({ site, query: given }) {
    const data = await Data.get("puzzles");
    const query = { ...given, game: Object.hasOwn(data.games, given.game) ? given.game : undefined };
    const standings = data.shares[query.game ?? "all"].groups;
    const [players, numbered] = [standings.map((row) => row.player), Charts.isNumbered(standings)];
    const [rows, own] = [chosen(data, query), tried()];
    const change = (changes) => Route.go("puzzles", { ...narrowing(query), ...changes });
    const [shown, pager] = Dom.paged(rows, PAGE, query.page, (page) => change({ page }));
    const closed = rows.filter((row) => !canBeTried(site, row)).length;

    const line = (row) => h(
      "tr",
      h("td.puzzle", h("a", { href: Route.to(`puzzle/${row.number}`, narrowing(query)) }, h("b", data.games[row.game]), ` ${Format.words(row.theme).toLowerCase()}`),
        h("small", `${row.difficulty} · no. ${row.number}`, !canBeTried(site, row) && " · results only")),
      h("td.outcome", row.number in own && mark({ player: "You", solved: own[row.number] })),
      players.map((player) => h("td.outcome", row.attempts.filter((attempt) => attempt.player === player).map(mark))),
    );
    const tab = ([game, title]) => h("a", { href: Route.to("puzzles", { game }), "aria-current": game === (query.game ?? "") && "true" }, title);
    const headings = [h("th", "Puzzle"), h("th.outcome", "You"), players.map((player, index) => h("th.outcome", { title: player }, numbered ? index + 1 : player))];
    const caption = [
      "Open one to try it. A mark leads to that player’s reply.",
      numbered && "Columns are the numbered players above.",
      closed > 0 && `This report has only the results of ${Format.number(closed)} of these. Under “octathlon view”, all can be tried.`,
    ];
    return [
      h("h1", "Puzzles"),
      h("p.lead", "Positions in which one move is clearly best."),
      h("nav.tabs", { "aria-label": "Games" }, [["", "All"], ...Object.entries(data.games)].map(tab)),
      shares(data, query, numbered),
      Figure.framed({ title: Format.counted(rows.length, "puzzle"), caption: caption.filter(Boolean).join(" ") }),
      filters(data, query, players, change),
      Dom.table("table.puzzles", headings, shown.map(line)),
      pager,
    ];
  }

  return { CAPTION, page, share, narrowing, chosen, canBeTried, noteTry, verdict, mark };
})();
