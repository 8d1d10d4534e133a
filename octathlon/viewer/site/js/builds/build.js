"use strict";
// One built game, to play beside its checks. Its page runs only inside sandbox.html, and only when the reader asks.

const Build = (() => {
  const { h, fill } = Dom;
  const LIMITS = [
    "The game runs in a sandbox, apart from this site’s data. It can load nothing, and what it saves lasts for one play.",
    `${Data.served ? "Except in Chrome 152 or later" : "In a report"}, a hostile game could still signal to another host.`,
  ];

  function player(game) {
    const screen = Gallery.screen(game);
    const problem = h("p.warning", { role: "alert" });
    const start = h("button.primary", { onclick: play }, "Play");
    const controls = h(
      "div.controls",
      { hidden: true },
      h("button", { onclick: play }, "Restart"),
      h("button", { onclick: stop }, "Stop"),
      document.fullscreenEnabled && h("button", { onclick: () => screen.requestFullscreen().then(() => screen.querySelector("iframe").focus()) }, "Full screen"),
    );

    function stop() {
      screen.querySelector("iframe")?.remove();
      [start.hidden, controls.hidden] = [false, true];
    }

    async function play() {
      const { html, error } = await Data.latest(`build/${game.key}/page`).catch(({ message }) => ({ error: message }));
      stop();
      fill(problem, error);
      if (error) return;
      const frame = h("iframe", { src: "sandbox.html", sandbox: "allow-scripts allow-forms allow-pointer-lock", title: game.task });
      frame.addEventListener("load", () => frame.contentWindow.postMessage(html, "*"), { once: true });
      screen.append(frame);
      [start.hidden, controls.hidden] = [true, false];
    }

    if (game.delivered) screen.append(start);
    return [screen, controls, problem];
  }

  const check = ({ layer, level, id, name, why, score, status }) => h(
    "li",
    h("div.heading", h("b", name || id), h("span.tag", [layer, level].filter(Boolean).join(" "))),
    score != null && h("small", `Scores ${Format.number(100 * score, 1)} of 100`),
    status === "FAIL" && why && h("p", why),
  );

  function verdicts(game, { checks, failure }) {
    if (!game.judged) return [h("h2", "No verdict"), h("p.muted", failure || `“octathlon gamedev ${game.delivered ? "test” judges" : "run” builds"} it.`)];
    const [failed, passed] = ["FAIL", "PASS"].map((wanted) => checks.filter(({ status }) => status === wanted));
    return [
      h("h2", failed.length ? `${failed.length} of ${Format.counted(checks.length, "check")} failed` : "No check failed"),
      h("ul.failed", failed.map(check)),
      passed.length > 0 && h("details", { open: !failed.length }, h("summary", `${Format.counted(passed.length, "check")} passed`), h("ul", passed.map(check))),
    ];
  }

  async function page({ id }) {
    const { packs } = await Data.get("builds");
    const pack = packs.find(({ games }) => games.some(({ key }) => key === id));
    if (!pack) throw new Error("No game in this folder has that address.");
    const game = pack.games.find(({ key }) => key === id);
    const details = await Data.get(`build/${id}/checks`);
    const rivals = Gallery.inOrder(pack).filter(({ task }) => task === game.task);
    const tab = (other) => h("a", { href: Route.to(`build/${other.key}`), "aria-current": other === game && "true" }, Gallery.author(other));
    return [
      h("h1", game.task),
      h("p.lead", h("a.link", { href: Route.to("builds", { pack: pack.title }) }, pack.title), " · ", Gallery.outcome(game),
        game.score != null && ` · ${pack.measure} ${Format.number(game.score, 1)}`, game.cost != null && ` · ${Format.dollars(game.cost)}`),
      h("nav.tabs", { "aria-label": "Models" }, rivals.map(tab)),
      h(
        "div.build",
        h("div", player(game), Dom.notes([...details.notes, ...(game.delivered ? LIMITS : [])])),
        h("section.verdicts", verdicts(game, details)),
      ),
    ];
  }

  return { page };
})();
