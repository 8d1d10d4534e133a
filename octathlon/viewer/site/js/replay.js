"use strict";
// One match, step by step, from one point of view.

const Replay = (() => {
  const { h, fill } = Dom;
  const [ALL, MOST_LINES] = ["all", 200];
  const opened = new Set();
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

  function panes(timeline, who, current) {
    const { moments } = timeline;

    function upTo(key, wrap) {
      const items = [];
      for (let at = current(); at >= 0 && items.length < MOST_LINES; at--) {
        items.unshift(...moments[at][key].map((item) => ({ ...wrap(item), fresh: at === current() })));
      }
      return items;
    }

    /** Where a clock runs, each seat's latest orders still stand. Otherwise, the decisions that led to this step. */
    function standing(step) {
      const latest = (fits) => moments.findLast((moment, at) => at <= step && moment.steps.some(fits))?.steps.filter(fits) ?? [];
      if (moments[step].clock == null) return latest(() => true);
      return timeline.seats.flatMap((_, seat) => latest((made) => made.seat === seat));
    }

    function decisions() {
      const step = current();
      const { events, steps, clock } = moments[step];
      const [made, earlier] = [standing(step), clock == null && steps.length === 0];
      const happened = events.length > 0 && h("div.events", h("h4", "What happened"), events.map((event) => h("p", event)));
      return [
        earlier && happened,
        made.length === 0 ? h("p.empty", "No decision yet. Press play, or step with the arrow keys.") : earlier && h("h4", "Decided earlier"),
        made.map((one) => Panels.decision(one, who(one.seat), timeline, opened)),
        !earlier && happened,
        step === moments.length - 1 && timeline.notes.map(({ seat, call }) => Panels.notes(call, who(seat), timeline.systems, opened)),
      ];
    }
    return {
      Decision: decisions,
      ...(moments.some((moment) => moment.chat.length) && { Chat: () => Panels.chat(upTo("chat", (message) => message)) }),
      Log: () => Panels.log(upTo("events", (text) => ({ text }))),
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
    const view = /^\d+$/.test(query.view) ? query.view : ALL;
    const timeline = await Data.get(`match/${encodeURIComponent(id)}/${view}`);
    const { moments, seats } = timeline;
    const last = moments.length - 1;
    const called = (seat) => seats[seat].name ?? seats[seat].position ?? `Seat ${seat}`;
    const detail = (seat) => [seats[seat].name && seats[seat].position, seats[seat].player].filter(Boolean).join(" · ");
    const who = (seat) => [called(seat), detail(seat)].filter(Boolean).join(" · ");
    let step, noting;
    let noted = location.hash;

    const board = Board.create();
    const showPicture = pictureLoader(id, view, timeline, board);
    const panel = Panels.tabbed(panes(timeline, who, () => step), lastPane);
    const controls = Playback.create(moments, show, signal);
    const curves = Curves.create(timeline.metrics, last, who, controls.jump);
    const [reason, results] = [h("span"), seats.map(() => h("span.result"))];
    const address = (seen = view) => [`match/${id}`, { view: seen === ALL ? "" : seen, step: moments[step].at || "" }];

    function show(wanted) {
      step = wanted;
      const known = view === ALL || step === last;
      fill(reason, known && ` · ${timeline.reason}`);
      seats.forEach(({ outcome, score }, seat) => fill(results[seat], known && h(`span.${outcome}`, { title: "Outcome and score" }, `${outcome} · ${Format.figure(score)}`)));
      panel.refresh();
      curves.mark(step);
      clearTimeout(noting); // Browsers limit how often the address may change.
      noting = setTimeout(note, 150);
      return showPicture(step);
    }

    /** A click changes the address a moment before the page is left, and that must not be written over. */
    function note() {
      if (signal.aborted || location.hash !== noted) return;
      Route.note(...address());
      noted = location.hash;
    }

    const viewpoint = (seen, ...content) =>
      h("button.viewpoint", { "aria-pressed": `${seen === view}`, title: seen !== ALL && who(+seen), onclick: () => Route.go(...address(seen)) }, content);
    signal.addEventListener("abort", () => (lastPane = panel.shown()));
    await controls.jump(moments.findLastIndex((moment) => moment.at <= (parseInt(query.step) || 0)));
    const whole = h(
      "div",
      h("div.title",
        h("h1", Format.game(site, timeline.game), " ", timeline.simulated && Dom.simulator()),
        h("p.lead", [`scene ${timeline.scene}`, timeline.seed != null && `seed ${timeline.seed}`].filter(Boolean).join(" · "), reason)),
      h("div.viewpoints", { role: "group", "aria-label": "Point of view" },
        viewpoint(ALL, h("b", "All-seeing"), h("small", "every secret")),
        seats.map((_, seat) => viewpoint(`${seat}`, h("b", seats.length > 1 && Curves.dot(seat), called(seat), results[seat]), h("small", detail(seat) || "hidden")))),
      h("div.stage", h("div", board.node, controls.node), panel.node),
      curves.node,
    );
    // Mixing in white would make seven seats' colours too alike on a dark page, so only their lightness is raised.
    board.colours().forEach((colour, seat) =>
      whole.style.setProperty(`--seat-${seat}`, `light-dark(${colour}, oklch(from ${colour} max(l, 0.7) c h))`));
    return whole;
  }

  return { page };
})();
