"use strict";
// Calls, tokens and cost, as a table or in a line.

const Spending = (() => {
  const { h } = Dom;
  const part = (count, what) => count > 0 && `${Format.number(count)} ${what}`;

  /** Each is a heading, and gives a row's figure and its small print. */
  const COLUMNS = {
    Cost: (row) => [Format.dollars(row.total_cost), row.cost != null && `${Format.dollars(row.cost)} a match`],
    Matches: (row) => [row.played == null ? "" : Format.number(row.played)],
    Calls: (row) => [Format.number(row.calls)],
    "Tokens in": (row) => [Format.number(row.input_tokens), part(row.cached_tokens, "cached")],
    "Tokens out": (row) => [Format.number(row.output_tokens), part(row.reasoning_tokens, "reasoning")],
  };

  /** `first` gives a row's first cell, and `filter` the query for its matches. */
  function figure(heading, rows, whole, { caption, first, filter }) {
    const cells = (row, cell) => Object.values(COLUMNS).map((column) => cell(...column(row)));
    return Figure.framed({ title: "Tokens and cost", caption }, Dom.table(
      "table.spending",
      [h("th", heading), Object.keys(COLUMNS).map((name) => h("th.number", name))],
      rows.map((row) => h("tr", first(row), cells(row, (shown, below) => Links.figure(shown, filter(row), below)))),
      rows.length > 1 && h("tr", h("td", "Total"), cells(whole, (shown, below) => h("td.number", shown, below && h("small", below)))),
    ));
  }

  const inWords = ({ calls, input_tokens, output_tokens, total_cost }) =>
    calls > 0 && ` · ${Format.counted(input_tokens + output_tokens, "token")} · ${total_cost == null ? "cost unknown" : Format.dollars(total_cost)}`;

  return { figure, inWords };
})();
