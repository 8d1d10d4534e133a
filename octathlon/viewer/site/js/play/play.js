"use strict";
// A match in progress. The server holds all of it, so a reload loses nothing.

const Play = (() => {
  const { h, fill } = Dom;
  const FRAME_MS = 60;
  const RETRY_MS = 1000;
  const SILENCE_MS = 30_000; // The server answers a poll within 20 s, news or none.
  const LONG_WAIT_SECONDS = 10;
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const called = (names, seat) => names[seat] ?? `Seat ${seat}`;
  const isOver = (state) => Boolean(state.result || state.stopped);

  function ending({ result, stopped, needs_restart, seat, names, session, match }, refusal) {
    const again = Host.button("button", "New match", refusal, () => Host.act("leave", { session }));
    const resume = !needs_restart && Host.button("button.primary", "Resume", refusal, () => Host.act("resume", { match }));
    if (!result) return h("div.ending", h("h2", { tabindex: -1 }, "The match has stopped"), h("p", stopped), h("div.buttons", resume, again));
    return h(
      "div.ending",
      h("h2", { tabindex: -1 }, result.resigned ? "You resigned" : { win: "You won", loss: "You lost", draw: "A draw" }[result.seats[seat].outcome]),
      h("p", result.reason),
      h("p", result.seats.map((other, index) => Matches.contestant({ ...other, name: `${called(names, index)} · ${other.player}` }))),
      h("div.buttons", h("a.button.primary", { href: Route.to(`match/${result.id}`) }, "Watch the replay"), again),
    );
  }

  /** It tells only what a clock would. Whether a call is out could betray a hidden card. */
  function waiting({ waited, model, resigning }) {
    const [since, late] = [performance.now() - 1000 * waited, h("p.warning")];
    const node = h("div.waiting", h("p.muted", resigning ? "You resign as soon as the others have moved…" : "Waiting for the others…"), late);

    function tick() {
      const seconds = Math.floor((performance.now() - since) / 1000);
      const advice = model && ` ${model} may be thinking, or its provider may hang. Leaving cancels any call, and you can resume the match later.`;
      fill(late, seconds >= LONG_WAIT_SECONDS && [`Nothing has happened for ${Format.number(seconds)} seconds.`, advice]);
      setTimeout(() => node.isConnected && tick(), 1000);
    }
    tick();
    return node;
  }

  function news({ news: lines, has_moved }) {
    const list = h("div.lines", { tabindex: 0, role: "log" }, h("div", lines.map((line) => h("p", line))));
    return lines.length > 0 && h("div.news", h("h4", has_moved ? "Since your last move" : "So far", lines.length > 1 && ` · ${Format.counted(lines.length, "line")}`), list);
  }

  function table(first, signal) {
    let state = first;
    let [shownForm, playedOnBoard] = [];
    const [board, decision, seat] = [Board.create({ clickZooms: false }), h("div.current"), h("span")];
    const [outage, trouble, refusal] = [0, 1, 2].map(() => h("p.warning.notice", { role: "alert" }));
    const turn = h("div.turn", outage, trouble, refusal, decision);
    const text = (content) => (content ? h("pre.plain", content) : h("p.empty", "This comes with your first decision."));
    const panel = Panels.tabbed({
      Log: () => Panels.log(state.log.map((line) => ({ text: line }))),
      Chat: () => Panels.chat(state.chat),
      "As text": () => text(state.view),
      Rules: () => text(state.rules),
    });
    const chatTab = panel.node.querySelectorAll("[role=tab]")[1];
    const { session } = state;
    const resign = async () => void ((await Host.confirmResigning(state.title)) && (await Host.act("resign", { session })));
    const exits = h("span.exits", Host.button("button.quiet", "Leave the match", refusal, () => Host.act("leave", { session })), Host.button("button.quiet", "Resign", refusal, resign));

    function send(ticket, answer) {
      playedOnBoard = board.node.contains(document.activeElement);
      return Host.act("answer", { ticket, answer });
    }

    /** The keys go on where they were, on the board or in the form. */
    function refocus() {
      if (document.activeElement !== document.body) return;
      ((playedOnBoard && board.node.querySelector(".target[tabindex='0']")) || decision.querySelector("[tabindex='-1']"))?.focus({ preventScroll: true });
    }

    /** A form that is open stays as it is, whatever else there is to tell. */
    async function show() {
      const { form, pictures } = state;
      fill(trouble, state.trouble);
      if (form && form.ticket === shownForm) return;
      shownForm = form?.ticket;
      for (const [index, picture] of pictures.entries()) {
        if (index) await pause(FRAME_MS);
        board.show(picture);
      }
      if (pictures.length === 0) board.explain(state.stopped ? "" : "Setting up…");
      const content = isOver(state) ? ending(state, refusal) : form ? Form.create(form, (answer) => send(form.ticket, answer), board) : waiting(state);
      fill(seat, state.seat != null && `You are ${called(state.names, state.seat)}.`);
      fill(decision, content, news(state));
      fill(refusal);
      Host.settle(content, board.node).then(refocus);
      exits.hidden = isOver(state);
      chatTab.hidden = state.chat.length === 0;
      panel.refresh();
    }

    async function follow() {
      await show();
      while (!signal.aborted && !isOver(state)) {
        const query = outage.hasChildNodes() ? "" : `?after=${state.ticket}`;
        const next = await Data.ask(`play/state${query}`, { signal: AbortSignal.any([signal, AbortSignal.timeout(SILENCE_MS)]) }).catch(() => null);
        if (signal.aborted) return;
        fill(outage, !next && Host.GONE);
        if (!next) await pause(RETRY_MS);
        else if (next.session !== session) return App.render();
        else if (next.ticket !== state.ticket) await ((state = next), show());
      }
    }
    follow();
    // A key that is held down would answer one decision after another.
    addEventListener("keydown", (event) => event.repeat && ["Enter", " "].includes(event.key) && !event.target.matches("textarea") && (event.preventDefault(), event.stopPropagation()), { capture: true, signal });
    return [
      h("div.title", h("h1", state.title), h("p.lead", seat), h("div.actions", board.zoomButton(), exits)),
      h("div.stage.playing", board.node, turn, panel.node),
    ];
  }

  async function page({ signal }) {
    if (!Data.served) throw new Error("Playing needs the server: run “octathlon view”.");
    const state = await Data.ask("play/state");
    return state.session ? table(state, signal) : Lobby.create();
  }

  return { page };
})();
