"use strict";
// The server as the pages under Play see it, and the pause after each thing that they ask of it.

const Host = (() => {
  const { h } = Dom;
  const [DOUBLE_CLICK_MS, DOUBLE_CLICK_PIXELS] = [500, 24];
  const GONE = "The server does not answer. Your match is kept, with what you have filled in. Start “octathlon view” again to go on.";
  let [secondClick, clickedAt] = [];
  addEventListener("pointerup", (event) => (clickedAt = event), true);
  addEventListener("keydown", () => (clickedAt = null), true);

  /** Ends once a press could no longer be the second half of a double click: it is too late, or the pointer has left. */
  function awaitSecondClick() {
    const [from, { promise, resolve }] = [clickedAt, Promise.withResolvers()];
    const watch = ({ clientX, clientY }) => from && Math.hypot(clientX - from.clientX, clientY - from.clientY) > DOUBLE_CLICK_PIXELS && resolve();
    addEventListener("pointermove", watch);
    setTimeout(resolve, DOUBLE_CLICK_MS);
    secondClick = promise.then(() => removeEventListener("pointermove", watch));
  }

  const explained = (request) => request.catch((error) => Promise.reject(error instanceof TypeError ? new Error(GONE) : error));
  const ask = (path, body) => explained(Data.post(`play/${path}`, body));

  /** For what changes the match, and so the page. */
  function act(path, body) {
    awaitSecondClick();
    return ask(path, body);
  }

  /** What has just appeared takes no input while a second click may come, nor before it has joined the page. */
  async function settle(...nodes) {
    for (const node of nodes) node.inert = true;
    await Promise.all([secondClick, new Promise((resolve) => setTimeout(resolve))]);
    for (const node of nodes) node.inert = false;
  }

  /** A button whose refusal goes to `refusal`. If all is well, the page is drawn again. */
  const button = (spec, words, refusal, action) =>
    h(spec, { type: "button", onclick: () => action().then((done) => done && App.render(), (error) => Dom.fill(refusal, error.message)) }, words);

  /** Whether the person means it. */
  function confirmResigning(title) {
    const dialog = h("dialog.confirming", { "aria-label": "Resign" },
      h("h2", `Resign this match of ${title}?`),
      h("p", "It is saved and rated as a loss. If it is not your turn, the others move first."),
      h("div.buttons", h("button", { autofocus: true, onclick: () => dialog.close() }, "Keep it"), h("button.primary", { onclick: () => dialog.close("yes") }, "Resign")));
    document.querySelector("main").append(dialog);
    dialog.showModal();
    awaitSecondClick();
    settle(dialog.querySelector(".primary"));
    return new Promise((resolve) => dialog.addEventListener("close", () => (dialog.remove(), resolve(dialog.returnValue === "yes"))));
  }

  return { GONE, ask, act, settle, button, confirmResigning };
})();
