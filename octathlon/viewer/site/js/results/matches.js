"use strict";
// The list of matches. Only one page of rows is ever in the document.

const Matches = (() => {
  const { h, select } = Dom;
  const { subjects, total } = MatchFilter;
  const PAGE = 50;
  const LUCK = "These are the scored matches. Where bot played the same seed and seat, its match takes the luck out of the score.";
  const SAVED_AT = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" });

  function filters(site, query, poolName, change) {
    const any = (pairs) => [["", "Any"], ...pairs];
    const players = any(site.players.map((name) => [name, name]));
    const chip = (key, text) =>
      query[key] && h("button.chip", { onclick: () => change({ [key]: "" }), title: "Remove this filter" }, text, " ×");
    const field = (label, key, options) => select(label, options, query[key], (value) => change({ [key]: value }));
    return h(
      "div.filters",
      field("Game", "game", any(Object.entries(site.games))),
      field("Player", "player", players),
      field("Against", "against", players),
      field("Outcome", "outcome", any(MatchFilter.OUTCOMES.map((name) => [name, Format.words(name)]))),
      field("Faults", "faults", any(Object.entries(MatchFilter.FAULTS).map(([name, [text]]) => [name, text]))),
      chip("pool", `In ${Format.pool(site, poolName ?? query.pool ?? "").replace(/^overall.*/i, "Overall")}`),
      chip("rated", "No self-play"),
      chip("ability", `Scored: ${query.ability?.replaceAll("_", " ")}`),
      chip("scene", `Scene: ${query.scene}`),
    );
  }

  const contestant = (player) =>
    h(
      `span.contestant.${player.outcome}`, { title: `${player.name}: ${player.outcome}` },
      h("b", player.name), player.seats > 1 && h("span", `×${player.seats}`),
      h("span.score", { title: player.seats > 1 ? "The best score of these seats" : "Score" }, Format.figure(player.score)),
    );

  function line(site, row, query, { drawn, models }) {
    const href = Route.to(`match/${row.id}`);
    const [invalid, fallbacks] = ["invalid", "fallbacks"].map((key) => total(subjects(row, query), key));
    const cost = MatchFilter.cost(row, query);
    return h(
      "tr", { onclick: (event) => event.target.closest("a") || (location.hash = href) },
      h("td.game", h("a", { href }, Format.game(site, row.game)), " ", row.simulated && Dom.simulator(),
        h("small", row.scene, drawn && !drawn.has(row.id) && " · no replay")),
      h("td.players", row.players.map(contestant)),
      h("td.reason", row.reason),
      h("td.number.wide", `${row.seed}`),
      h("td.number.wide", subjects(row, query).length > 0 && Format.number(MatchFilter.decisions(row, query))),
      models && h("td.number.fault-count", invalid > 0 && h("span.warning", `${invalid} invalid`), fallbacks > 0 && h("small", Format.counted(fallbacks, "fallback"))),
      models && h("td.number.cost", cost !== 0 && Format.dollars(cost)),
      h("td.number.muted.wide", SAVED_AT.format(row.time * 1000)),
    );
  }

  const leftOut = (site) => [
    site.unfinished > 0 && ` · ${Format.number(site.unfinished)} unfinished`,
    site.damaged.length > 0 && [" · ", h("a.warning", { href: Route.to("matches") }, `${Format.number(site.damaged.length)} damaged`)],
  ];

  function spent(rows, query) {
    const players = rows.flatMap((row) => subjects(row, query));
    return Spending.inWords(Object.fromEntries(["calls", "input_tokens", "output_tokens", "total_cost"].map((key) => [key, total(players, key)])));
  }

  async function page({ site, query: given }) {
    const query = { sort: "-time", ...given };
    const drawn = site.replays && new Set(site.replays);
    const table = await Data.get("matches");
    const rows = await MatchFilter.chosen(table, query);
    const models = table.rows.some((row) => row.players.some((player) => player.calls || player.invalid || player.fallbacks));
    if (drawn && !given.sort) rows.sort((a, b) => drawn.has(b.id) - drawn.has(a.id));
    const change = (changes) => Route.go("matches", { ...given, page: "", ...changes });
    const [shown, pager] = Dom.paged(rows, PAGE, query.page, (page) => change({ page }));
    const poolName = table.pools[table.keys.indexOf(query.pool)];

    function heading(spec, key, text) {
      const order = { [key]: "ascending", [`-${key}`]: "descending" }[query.sort];
      const downFirst = spec.includes("number");
      const next = order === "ascending" || (!order && downFirst) ? `-${key}` : key;
      return h(spec, { "aria-sort": order }, h("button", { onclick: () => change({ sort: next }) }, text));
    }
    const headings = [
      heading("th", "game", "Game"), heading("th", "players", "Players"), heading("th", "outcome", "Outcome"),
      heading("th.number.wide", "seed", "Seed"), heading("th.number.wide", "decisions", "Decisions"),
      models && [heading("th.number", "faults", "Faults"), heading("th.number", "cost", "Cost")],
      heading("th.number.wide", "time", "Saved"),
    ];
    return [
      h("h1", "Matches"),
      h("p.lead", rows.length < site.matches && `${Format.number(rows.length)} of `, Format.counted(site.matches, "match"), spent(rows, query), leftOut(site)),
      site.damaged.length > 0 && h("details.more.damaged", { open: site.damaged.length < 4 }, h("summary", "Damaged files"), Dom.notes(site.damaged)),
      filters(site, query, poolName, change),
      query.player && h("p.caption", "Decisions, faults, tokens and cost are those of ", Links.player(query.player), " alone",
        query.against && [", in its matches against ", Links.player(query.against)], "."),
      query.ability && (await Data.get("scored")).anchored && h("p.caption", LUCK),
      Dom.table("table.matches", headings, shown.map((row) => line(site, row, query, { drawn, models }))),
      rows.length === 0 && h("p.empty", query.pool && !poolName ? "The leaderboard has no such table now. Remove that filter." : "No match fits."),
      pager,
    ];
  }

  return { page, leftOut, contestant };
})();
