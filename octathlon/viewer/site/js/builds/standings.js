"use strict";
// How the models compare at building one pack's games.

const BuildStandings = (() => {
  const { h } = Dom;
  const TICKS = [0, 25, 50, 75, 100];
  const PAIRS = 10;

  function scores(pack, linkTo) {
    const place = ({ mean }) => 1 + pack.standings.findIndex(({ score }) => Format.number(score.mean) === Format.number(mean));
    const fact = (name, ...shown) => h("td.number.fact", { "data-name": name }, shown);
    const row = ({ model, score, strict, games, cost }) => h(
      "tr",
      h("td.rank", place(score)),
      h("td.name", h("a", { href: linkTo({ model }) }, model)),
      h("td.number.strong.elo", Format.number(score.mean)),
      h("td.bar", h(
        "span.track",
        TICKS.map((tick) => h("i.grid", { style: { left: `${tick}%` } })),
        h("i.interval", { style: { left: `${score.low}%`, right: `${100 - score.high}%` } }),
        h("i.point", { style: { left: `${score.mean}%` } }),
      )),
      h("td.number.muted.range", Format.range(score)),
      fact("strict", `${Format.number(strict.mean)}%`, h("span.muted", ` (${Format.range(strict)})`)),
      fact(games === 1 ? "game" : "games", Format.number(games)),
      fact("a game", Format.dollars(cost)),
    );
    const headings = [
      h("th.rank"), h("th", "Model"), h("th.number.wraps", pack.measure),
      h("th.bar", h("span.track", TICKS.map((tick) => h("span", { style: { left: `${tick}%` } }, `${tick}`)))),
      h("th.number", "95% interval"),
      h("th.number.wraps", { title: "The share of games that pass all of L1, and every P0 and P1 check of L2" }, "Strict success"),
      h("th.number", "Games"), h("th.number.wraps", "Cost a game"),
    ];
    const ratings = pack.standings.map(({ model, score }) => ({ player: model, elo: score.mean, ...score }));
    const chart = ratings.length > 0 && (() => Charts.intervals({ ratings }, "Score"));
    return Figure.framed(
      { title: "Scores", caption: pack.method, chart, saved: { subject: pack.title, notes: pack.notes } },
      ratings.length > 0 && Dom.table("table.ratings", headings, pack.standings.map(row)),
      Dom.notes(pack.notes),
    );
  }

  function leads(pack, page, turn) {
    const [shown, pager] = Dom.paged(pack.leads, PAIRS, page, turn);
    const row = (lead) => h(
      "tr",
      h("td.name", lead.first, h("span.over", " over "), lead.second),
      h("td.number", h("b", Format.number(lead.mean)), h("small", Format.range(lead))),
      h(lead.clear ? "td.number.strong" : "td.number.muted", lead.clear ? "More than luck" : "May be luck",
        h("small", lead.p_value < 0.001 ? "p < 0.001" : `p = ${Format.number(lead.p_value, 3, 3)}`)),
    );
    const caption = "The difference in score, paired by task, with its 95% interval. The p-values have Holm’s correction for all the pairs.";
    return shown.length > 0 && Figure.framed(
      { title: "Leads", caption },
      Dom.table("table.leads", [h("th", "Models"), h("th.number", "Lead"), h("th.number", "Finding")], shown.map(row)),
      pager,
    );
  }

  return { scores, leads };
})();
