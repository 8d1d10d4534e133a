"use strict";
// The server as the pages under Play see it, and the pause after each thing that they ask of it.

const Host = (() => {
  const { h } = Dom;
  const DOUBLE_CLICK_MS = 500;
  const GONE = "The server does not answer. Your match is kept, with what you have filled in. Start “octathlon view” again to go on.";
  let actedAt = -Infinity;

  const explained = (request) => request.catch((error) => Promise.reject(error instanceof TypeError ? new Error(GONE) : error));
  const ask = (path, body) => explained(Data.post(`play/${path}`, body));

  /** For what changes the match, and so the page. */
  function act(path, body) {
    actedAt = performance.now();
    return ask(path, body);
  }

  /** What has just appeared takes no input until the second half of a double click has passed. */
  async function settle(...nodes) {
    for (const node of nodes) node.inert = true;
    await new Promise((resolve) => setTimeout(resolve, Math.max(0, actedAt + DOUBLE_CLICK_MS - performance.now())));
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
    actedAt = performance.now();
    settle(dialog.querySelector(".primary"));
    return new Promise((resolve) => dialog.addEventListener("close", () => (dialog.remove(), resolve(dialog.returnValue === "yes"))));
  }

  return { GONE, ask, act, settle, button, confirmResigning };
})();
