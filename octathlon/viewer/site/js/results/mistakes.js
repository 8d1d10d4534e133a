"use strict";
// What went wrong for one player: replies that were not accepted, and what its graded decisions lost.

const PlayerMistakes = (() => {
  const { h } = Dom;
  const loss = (value) => (Math.abs(value) < 0.1 ? Format.number(value, 4, 4) : Format.number(value, 2, 2)); // As `grade` prints it.

  function decisionLink(site, match, step) {
    if (site.replays && !site.replays.includes(match)) return h("span.muted", "This report has no replay of the match.");
    return h("a.link", { href: Route.to(`match/${match}`, { decision: step }) }, "See it in the replay");
  }

  function replies(player, { faults, totals }) {
    const row = (name, count, share, faults) =>
      h("tr", h("td", name), Links.figure(Format.number(count), { player, faults, sort: "-faults" }), h("td.number.muted", share));
    const rows = faults.map(({ fault, replies, share }) => row(MatchFilter.FAULTS[fault][0], replies, `${Format.percent(share, 1)} of replies`, fault));
    if (totals.fallbacks) rows.push(row(MatchFilter.FAULTS.fallbacks[0], totals.fallbacks, `${Format.percent(totals.fallback, 1)} of decisions`, "fallbacks"));
    if (rows.length === 0) return totals.calls > 0 && Figure.framed({ title: "Invalid replies", caption: `None, in ${Format.counted(totals.calls, "call")}.` });
    return Figure.framed(
      { title: "Invalid replies", caption: "An invalid reply is asked for again. A decision with no valid reply is made at random, or forfeits the match." },
      Dom.table("table.replies", [h("th", "Kind"), h("th.number", "Count"), h("th.number", "Share")], rows),
    );
  }

  function losses(heading, groups) {
    const most = Math.max(...groups.map((group) => group.total));
    return Dom.table(
      "table.losses",
      [h("th", heading), h("th.number", "Decisions"), h("th.number", "Blunders"), h("th.number.wraps", "Mean loss"), h("th.number.wraps", "Total loss"), h("th.share")],
      groups.map(({ name, decisions, blunders, mean, total }) => h(
        "tr",
        h("td", Format.words(name)),
        [Format.number(decisions), Format.number(blunders), loss(mean), loss(total)].map((shown) => h("td.number", shown)),
        h("td.share", h("i", { style: { width: `${(100 * Math.max(0, total)) / (most || 1)}%` } })),
      )),
    );
  }

  const blunder = (site, one) =>
    h(
      "li.blunder",
      h("p.cost", h("b", `Lost ${loss(one.loss)}`), one.error > 0 && ` ± ${loss(one.error)}`, one.fallback && [" ", h("span.tag.warning", "fallback")]),
      h("p.question", one.question),
      h("dl", h("dt", "Played"), h("dd", one.played || "nothing"), h("dt", "Better"), h("dd.better", one.better || "nothing")),
      one.explanation && h("blockquote", one.explanation),
      one.reasoning && h("details", h("summary", { "aria-label": `Reasoning in ${one.match}, decision ${one.step}` }, "Reasoning"), h("pre", one.reasoning)),
      h("p.where", decisionLink(site, one.match, one.step)),
    );

  function scene(site, grades) {
    const interval = grades.low != null && ` (${Format.range(grades, loss)})`;
    return h(
      "section.graded-scene",
      h("h3", grades.title.replace(/^\w+/, (game) => Format.game(site, game))),
      h("p.caption", `Mean loss ${loss(grades.mean)}`, interval, ` in ${grades.unit}, over ${Format.counted(grades.decisions, "decision")}. `,
        `${Format.counted(grades.blunders, "blunder")} clearly lost more than ${grades.limit}.`),
      h("div.pair", losses("Kind", grades.kinds), losses("Phase", grades.phases)),
      grades.worst.length > 0 && [h("h4", "Worst decisions"), h("ol.blunders", grades.worst.map((one) => blunder(site, one)))],
    );
  }

  function graded(site, { grades }) {
    const caption = grades.length > 0
      ? "What each decision lost beside the grader’s best move. Compare losses only within one scene."
      : `No decision of this player has been graded. Run “octathlon grade” on the folder${Data.served ? " and reload" : ", and write the report again"}.`;
    return Figure.framed({ title: "Graded decisions", caption }, grades.map((one) => scene(site, one)));
  }

  return { replies, graded };
})();
