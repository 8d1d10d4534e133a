"use strict";
// A match in progress. The server holds all of it, so a reload loses nothing.

const Play = (() => {
  const { h, fill } = Dom;
  const FRAME_MS = 60;
  const NEWS_LINES = 12;
  const RETRY_MS = 2000;
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const called = (names, seat) => names[seat] ?? `Seat ${seat}`;

  async function leave() {
    await Data.post("play/leave");
    App.render();
  }

  function ending({ result, stopped, seat, names }) {
    const again = h("button", { onclick: leave }, "New match");
    if (!result) return h("div.ending", h("h2", "The match has stopped"), h("p", stopped), again);
    const own = result.seats[seat];
    return h(
      "div.ending",
      h("h2", { win: "You won", loss: "You lost", draw: "A draw" }[own.outcome]),
      h("p", result.reason),
      h("p", result.seats.map((other, index) => Matches.contestant({ ...other, name: `${called(names, index)} · ${other.player}` }))),
      h("div.buttons", h("a.button.primary", { href: Route.to(`match/${result.id}`) }, "Watch the replay"), again),
    );
  }

  function table(first, signal) {
    let state = first;
    const [board, turn, seat] = [Board.create(), h("div.turn"), h("span")];
    const text = (content) => (content ? h("pre.plain", content) : h("p.empty", "This comes with your first decision."));
    const panel = Panels.tabbed({
      Log: () => Panels.log((state.log ?? []).map((line) => ({ text: line }))),
      Chat: () => Panels.chat(state.chat),
      "As text": () => text(state.view),
      Rules: () => text(state.rules),
    });
    const chatTab = panel.node.querySelectorAll("[role=tab]")[1];

    async function show() {
      for (const [index, picture] of state.pictures.entries()) {
        if (index) await pause(FRAME_MS);
        board.show(picture);
      }
      if (state.pictures.length === 0) board.explain(state.stopped ? "" : "Setting up…");
      const send = (answer) => Data.post("play/answer", { ticket: turn.dataset.ticket, answer });
      fill(seat, state.seat != null && `You are ${called(state.names, state.seat)}. `);
      fill(
        turn,
        state.result || state.stopped ? ending(state) : state.form ? Form.create(state.form, send) : h("p.empty", "Waiting for the others…"),
        state.news?.length > 0 && h("div.events", h("h4", "Since your last move"), state.news.slice(-NEWS_LINES).map((line) => h("p", line))),
      );
      turn.dataset.ticket = state.ticket;
      turn.scrollTop = 0;
      chatTab.hidden = state.chat.length === 0;
      panel.refresh();
    }

    async function follow() {
      await show();
      while (!signal.aborted && !state.result && !state.stopped) {
        const next = await Data.ask(`play/state?after=${state.ticket}`, { signal }).catch(() => pause(RETRY_MS).then(() => state));
        if (signal.aborted || next.ticket === state.ticket) continue;
        if (!next.ticket) return App.render();
        state = next;
        await show();
      }
    }
    follow();
    return [
      h("div.title", h("h1", state.title),
        h("p.lead", seat, h("button.quiet", { onclick: leave, title: "Start the same match later to take it up again" }, "Leave the match"))),
      h("div.stage.playing", board.node, turn, panel.node),
    ];
  }

  async function page({ signal }) {
    if (!Data.served) throw new Error("Playing needs the server: run “octathlon view”.");
    const state = await Data.ask("play/state");
    return state.ticket ? table(state, signal) : Lobby.create(App.render);
  }

  return { page };
})();
