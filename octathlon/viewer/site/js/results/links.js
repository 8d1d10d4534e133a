"use strict";
// The cells of the tables of results: a name leads to its player's page, and a figure to the matches behind it.

const Links = (() => {
  const { h } = Dom;
  const player = (name) => h("a", { href: Route.to("player", { name }) }, name);
  const name = (row, before) => h("td.name", before, player(row.player), row.flagged && " *");

  /** `filter` is a query of the list of matches. `below` is small print, such as an interval. */
  const figure = (shown, filter, below, spec = "td.number") =>
    h(spec, h("a.figure", { href: Route.to("matches", filter) }, shown), below && h("small", below));
  const missing = () => h("td.number.muted", "–");

  return { player, name, figure, missing };
})();
