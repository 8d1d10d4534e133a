"use strict";
// Game building: the models' scores, and a card for each game that they built.

const Gallery = (() => {
  const { h, select } = Dom;
  const PAGE = 18;

  const distinct = (values) => [...new Set(values)];
  const models = (pack) => distinct([...pack.standings, ...pack.games].map(({ model }) => model));

  /** By task, so that rivals stand side by side, the best model first. */
  function inOrder(pack) {
    const order = models(pack);
    return pack.games.toSorted((a, b) => a.task.localeCompare(b.task, "en") || order.indexOf(a.model) - order.indexOf(b.model) || a.repeat - b.repeat);
  }

  const author = ({ model, repeat }) => (repeat > 1 ? `${model}, repeat ${repeat}` : model);

  function outcome({ status, delivered, judged, strict, failed }) {
    if (status === "EDITED") return h("span.warning", "Changed since delivery");
    if (status === "GEN_FAIL") return h("span.warning", "Not delivered");
    if (!judged) return h("span.muted", delivered ? "Not judged yet" : "Unfinished");
    const failures = Format.counted(failed, "failed check");
    if (strict) return h("span.passed", "Strict success", failed > 0 && `, ${failures}`);
    return failed ? h("span.warning", failures) : h("span.muted", "No failed check");
  }

  /** The judge's screenshot, which arrives after the page is drawn. */
  function screen(game) {
    const box = h("div.screen");
    const show = ({ png }) => png && box.prepend(h("img", { src: `data:image/png;base64,${png}`, alt: "" }));
    if (game.judged) Data.get(`build/${game.key}/picture`).then(show, () => {});
    else if (!game.delivered) box.append(h("span", "No game"));
    return box;
  }

  const card = (game) => h("li", h(
    "a",
    { href: Route.to(`build/${game.key}`) },
    screen(game),
    h("div.heading", h("b", game.task), h("b", { title: "Score" }, Format.number(game.score, 1))),
    h("div.muted", author(game)),
    outcome(game),
  ));

  function cards(pack, query, change) {
    const games = inOrder(pack);
    const chosen = games.filter((game) => ["task", "model"].every((key) => !query[key] || game[key] === query[key]));
    const [shown, pager] = Dom.paged(chosen, PAGE, query.page, (page) => change({ page }));
    const filter = (key, names) =>
      select(Format.words(key), [["", "Any"], ...names.map((name) => [name, name])], query[key], (name) => change({ [key]: name, page: "" }));
    return [
      Figure.framed({ title: Format.counted(chosen.length, "game"), caption: "Open one to play it beside its checks." }),
      h("div.filters", filter("task", distinct(games.map(({ task }) => task))), filter("model", models(pack))),
      h("ul.gallery", shown.map(card)),
      pager,
    ];
  }

  async function page({ query }) {
    const { packs, damaged } = await Data.get("builds");
    const pack = packs.find(({ title }) => title === query.pack) ?? packs[0];
    const change = (changes) => Route.go("builds", { ...query, ...changes });
    const tab = ({ title }) => h("a", { href: Route.to("builds", { pack: title }), "aria-current": title === pack.title && "true" }, title);
    return [
      h("h1", "Game building"),
      h("p.lead", "Browser games that models wrote from a task’s text, judged by automatic checks."),
      damaged.length > 0 && h("details.damaged", h("summary", `${Format.counted(damaged.length, "game")} cannot be read`), Dom.notes(damaged)),
      pack
        ? [
            h("nav.tabs", { "aria-label": "Packs" }, packs.map(tab)),
            BuildStandings.scores(pack, (filter) => Route.to("builds", { pack: pack.title, ...filter })),
            BuildStandings.leads(pack, query.pairs, (pairs) => change({ pairs })),
            cards(pack, query, change),
          ]
        : h("p.empty", "No game has been built yet. “octathlon gamedev run” builds them."),
    ];
  }

  return { page, inOrder, author, outcome, screen };
})();
