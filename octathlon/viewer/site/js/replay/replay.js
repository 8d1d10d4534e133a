"use strict";
// One match, step by step, from one point of view.

const Replay = (() => {
  const { h, fill } = Dom;
  const { ALL } = Address;
  let lastPane;

  /** The picture of each step, from chunks that are loaded ahead of need. */
  function pictureLoader(id, view, timeline, board) {
    const chunk = (number) => Data.get(`match/${id}/${view}-${number}`);
    const chunkSize = timeline.reel; // The key of the first release.
    let wanted;
    return async (step) => {
      wanted = step;
      const number = Math.floor(step / chunkSize);
      try {
        const { tags, pictures } = await chunk(number);
        if (wanted !== step) return;
        const picture = pictures[step % chunkSize];
        typeof picture === "string" ? board.explain(picture) : board.show(picture.map((tag) => tags[tag]).join("<"));
        board.node.dataset.step = step;
      } catch (error) {
        return board.explain(error.message);
      }
      for (const near of [number + 1, number - 1]) {
        if (near >= 0 && near * chunkSize < timeline.moments.length) chunk(near).catch(() => {});
      }
    };
  }

  async function withoutReplay(site, id) {
    const row = (await Data.get("matches")).rows.find((other) => other.id === id);
    if (!row) throw new Error("No finished match in this report has that id.");
    const damage = site.damaged.find((problem) => problem.includes(id));
    return [
      h("h1", Format.game(site, row.game), " ", row.simulated && Dom.simulator()),
      h("p.lead", `scene ${row.scene} · seed ${row.seed} · ${row.reason}`),
      h("p", row.players.map(Matches.contestant)),
      h("p.empty", damage ?? "This report was written without this replay. Use “octathlon view”, or “octathlon report” with more --replays."),
    ];
  }

  async function page({ site, id, query, signal }) {
    if (site.replays && !site.replays.includes(id)) return withoutReplay(site, id);
    const { view, timeline, ...wanted } = await Address.read(id, query);
    const { moments, seats, sides } = timeline;
    const last = moments.length - 1;
    const called = (seat) => seats[seat]?.name ?? seats[seat]?.position ?? sides[seat] ?? `Seat ${seat}`;
    const detail = (seat) => [seats[seat]?.name && seats[seat].position, seats[seat]?.player].filter(Boolean).join(" · ");
    const who = (seat) => [called(seat), detail(seat)].filter(Boolean).join(" · ");
    const facts = [`scene ${timeline.scene}`, timeline.seed != null && `seed ${timeline.seed}`].filter(Boolean);
    const about = [Format.game(site, timeline.game) + (timeline.simulated ? " (simulator)" : ""), ...facts].join(", ");
    const decisions = moments.flatMap(({ steps }, at) => steps.map((one) => Object.assign(one, { at })));
    let step, chosen;
    const now = () => ({ step, chosen });

    const board = Board.create();
    const showPicture = pictureLoader(id, view, timeline, board);
    const panel = Panels.tabbed(Panes.create(timeline, who, now, comparer), lastPane);
    const mistakes = Mistakes.create(decisions, last, who, now, open);
    const standing = Standing.create(timeline, decisions, who, about, (at) => controls.jump(at), open);
    const controls = Playback.create(moments, show, { marks: mistakes.marks, chart: standing.chart }, signal);
    const curves = Curves.create(timeline.metrics, last, who, about, controls.jump);
    const keepAddress = Address.keeper(id, view, signal);
    const [reason, results] = [h("span"), seats.map(() => h("span.result"))];

    function show(at) {
      step = at;
      if (chosen?.at !== step) chosen = null;
      const known = view === ALL || step === last;
      fill(reason, known && ` · ${timeline.reason}`);
      seats.forEach(({ outcome, score }, seat) => fill(results[seat], known && h(`span.${outcome}`, { title: "Outcome and score" }, `${outcome} · ${Format.figure(score)}`)));
      panel.refresh();
      standing.mark(step);
      curves.mark(step);
      keepAddress(step);
      return showPicture(step);
    }

    async function open(decision) {
      chosen = decision;
      await controls.jump(decision.at);
      panel.refresh("Decision");
      panel.node.lastChild.scrollTop = 0;
    }

    /** A step's board follows its decisions. This shows the board before one, with the move played and the better one. */
    function comparer({ at, answer, grade }) {
      async function toggle({ currentTarget: button }) {
        const comparing = button.ariaPressed !== "true";
        for (const other of panel.node.querySelectorAll("[aria-pressed]")) other.ariaPressed = comparing && other === button;
        await showPicture(comparing ? at - 1 : step);
        if (button.ariaPressed !== "true" || !button.isConnected) return;
        const differing = Object.keys(grade.best).filter((name) => `${answer[name]}` !== `${grade.best[name]}`);
        board.point(differing.map((name) => answer[name]), "worse");
        board.point(differing.map((name) => grade.best[name]), "better");
        board.node.scrollIntoView({ block: "nearest" });
      }
      const title = "The board before the move. Where it can, it marks the move played in red and the better one in green.";
      return at > 0 && h("button.quiet", { "aria-pressed": "false", title, onclick: toggle }, "Show the position");
    }

    // Each step draws the pane anew, which would take away what is being clicked or read.
    for (const touch of ["pointerdown", "focusin"]) panel.node.lastChild.addEventListener(touch, controls.pause);
    signal.addEventListener("abort", () => (lastPane = panel.shown()));
    const linked = decisions.find(({ number }) => number === wanted.decision);
    await (linked ? open(linked) : controls.jump(wanted.step));

    const viewpoint = (seen, ...content) =>
      h("button.viewpoint", { "aria-pressed": `${seen === view}`, title: seen !== ALL && who(+seen), onclick: () => Address.switchView(id, view, step, seen) }, content);
    const whole = h(
      "div",
      h("div.title", h("h1", Format.game(site, timeline.game), " ", timeline.simulated && Dom.simulator()), h("p.lead", facts.join(" · "), reason)),
      h("div.viewpoints", { role: "group", "aria-label": "Point of view" },
        viewpoint(ALL, h("b", "All-seeing"), h("small", "every secret")),
        seats.map((_, seat) => viewpoint(`${seat}`, h("b", seats.length > 1 && Curves.dot(seat), called(seat), results[seat]), h("small", detail(seat) || "hidden")))),
      h("div.stage.watching", h("div", board.node, controls.node, h("div.footing", mistakes.buttons, standing.caption)), panel.node),
      curves.node,
    );
    // Mixing in white would make seven seats' colours too alike on a dark page, so only their lightness is raised.
    board.colours().forEach((colour, seat) =>
      whole.style.setProperty(`--seat-${seat}`, `light-dark(${colour}, oklch(from ${colour} max(l, 0.7) c h))`));
    return whole;
  }

  return { page };
})();
