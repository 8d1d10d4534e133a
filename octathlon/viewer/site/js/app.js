"use strict";
// Draws the page that the address names and, under the server, follows the folder.

const App = (() => {
  const { h, fill } = Dom;
  const POLL_MS = 2000;
  const root = document.documentElement;
  const main = document.querySelector("main");
  let visit = new AbortController();
  let [edition, place] = [];

  const pageOf = ({ page }) => Pages[Object.hasOwn(Pages, page) ? page : ""];

  function menu(site, route) {
    const current = pageOf(route).under ?? route.page;
    const link = ([name, { label, offered }]) =>
      label && (offered?.(site) ?? true) && h("a", { href: Route.to(name), "aria-current": name === current && "page" }, label);
    fill(document.querySelector(".masthead nav"), Object.entries(Pages).map(link));
  }

  async function render() {
    visit.abort();
    const { signal } = (visit = new AbortController());
    const route = Route.current();
    let content;
    main.ariaBusy = true;
    try {
      const site = await Data.get("site");
      edition = site.edition;
      document.title = document.getElementById("title").textContent = site.title;
      fill(document.getElementById("footer"), `Made with Octathlon ${site.version}`);
      if (!signal.aborted) menu(site, route);
      content = await pageOf(route).draw({ ...route, site, signal });
    } catch (error) {
      content = [h("h1", "This cannot be shown"), h("p.lead.problem", error.message), h("a.button", { href: "#/matches" }, "All matches")];
    }
    if (signal.aborted) return;
    fill(main, content).ariaBusy = false;
    main.dataset.page = route.page;
    // On a phone, the chosen game or seat may lie beyond the edge of its row.
    for (const chosen of main.querySelectorAll(".tabs > [aria-current], .viewpoint[aria-pressed=true]")) {
      chosen.parentNode.scrollLeft = chosen.offsetLeft - (innerWidth - chosen.offsetWidth) / 2;
    }
    const here = [route.page, route.id, route.query.page].join();
    if (here !== place) scrollTo(0, 0);
    place = here;
  }

  /** A replay or a match in progress is never drawn over, nor is a menu that may be open. */
  async function follow() {
    const latest = document.hidden ? null : await Data.ask("data/edition").catch(() => null);
    if (latest && latest.edition !== edition && !document.activeElement.matches("select")) {
      Data.forget();
      edition = latest.edition;
      if (pageOf(Route.current()).live) await render();
    }
    setTimeout(follow, POLL_MS);
  }

  function switchTheme() {
    const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    root.dataset.theme = dark ? "light" : "dark";
  }

  document.getElementById("theme").addEventListener("click", switchTheme);
  addEventListener("hashchange", render);
  render().then(() => Data.served && follow());

  return { render };
})();
