"use strict";
// Draws the page that the address names and, under the server, follows the folder.

const App = (() => {
  const { h, fill } = Dom;
  const POLL_MS = 2000;
  const root = document.documentElement;
  const main = document.querySelector("main");
  let visit = new AbortController();
  let edition;
  let outdated; // A part of the page that an update has left alone.

  const pageOf = ({ page }) => Pages[Object.hasOwn(Pages, page) ? page : ""];
  const partInUse = () => main.querySelector("select:focus, input:focus")?.closest("main > *");

  function frame(site, route) {
    const current = pageOf(route).under ?? route.page;
    const link = ([name, { label, offered }]) =>
      label && (offered?.(site) ?? true) && h("a", { href: Route.to(name), "aria-current": name === current && "page" }, label);
    const [menu, links] = [document.querySelector(".masthead nav"), h("nav", Object.entries(Pages).map(link))];
    if (menu.innerHTML !== links.innerHTML) fill(menu, [...links.children]);
    document.title = document.getElementById("title").textContent = site.title;
    fill(document.getElementById("footer"), `Made with Octathlon ${site.version}`);
  }

  /** Replacing an open menu would close it, so an update goes round the part of the page that holds it. */
  function replaceAround(kept, content) {
    const parts = [...h("div", content).children];
    const at = kept ? parts.findIndex((part) => part.cloneNode().isEqualNode(kept.cloneNode())) : -1;
    outdated = at < 0 ? null : kept;
    if (!outdated) return fill(main, parts);
    for (const part of [...main.children]) if (part !== kept) part.remove();
    kept.before(...parts.slice(0, at));
    kept.after(...parts.slice(at + 1));
  }

  async function draw({ isUpdate }) {
    visit.abort();
    const { signal } = (visit = new AbortController());
    const route = Route.current();
    let content;
    if (!isUpdate) main.ariaBusy = true;
    try {
      const site = await Data.get("site");
      edition = site.edition;
      if (!signal.aborted && !route.page && !Pages[""].offered(site)) return location.replace(Route.to("builds"));
      if (!signal.aborted) frame(site, route);
      content = await pageOf(route).draw({ ...route, site, signal });
    } catch (error) {
      content = [h("h1", "This cannot be shown"), h("p.lead.problem", error.message), h("a.button", { href: "#/matches" }, "All matches")];
    }
    if (signal.aborted) return;
    main.dataset.page = route.page;
    Place.around(() => replaceAround(isUpdate && partInUse(), content), [route.page, route.id, route.query.page, route.query.name].join());
    main.ariaBusy = false;
    // On a phone, the chosen game or seat may lie beyond the edge of its row.
    for (const chosen of main.querySelectorAll(".tabs > [aria-current], .viewpoint[aria-pressed=true]")) {
      chosen.parentNode.scrollLeft = chosen.offsetLeft - (innerWidth - chosen.offsetWidth) / 2;
    }
  }
  const render = () => draw({ isUpdate: false });

  async function follow() {
    const latest = document.hidden ? null : await Data.ask("data/edition").catch(() => null);
    if (latest && main.ariaBusy === "false") {
      const changed = latest.edition !== edition;
      if (changed) Data.forget();
      edition = latest.edition;
      if (pageOf(Route.current()).live && (changed || (outdated && outdated !== partInUse()))) await draw({ isUpdate: true });
    }
    setTimeout(follow, POLL_MS);
  }

  function switchTheme() {
    const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    Stored.forGood.set("theme", (root.dataset.theme = dark ? "light" : "dark"));
  }

  document.getElementById("theme").addEventListener("click", switchTheme);
  addEventListener("hashchange", render);
  render().then(() => Data.served && follow());

  return { render };
})();
