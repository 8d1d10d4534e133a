"use strict";
// The tabs beside a board, with talk and the log.

const Panels = (() => {
  const { h, fill } = Dom;
  const NEAR_THE_END = 8;

  const message = ({ from, to, text }) =>
    h("li", h("b", `${from}`), to && to !== "all" && h("span.muted", ` to ${to}`), text ? h("p", `${text}`) : h("p.muted", "says nothing"));
  const chat = (messages) => (messages.length > 0 ? h("ol.chat", messages.map(message)) : h("p.empty", "Nothing has been said yet."));
  const log = (lines) => (lines.length > 0 ? h("ol.log", lines.map(({ text }) => h("li", text))) : h("p.empty", "Nothing has happened yet."));

  /** `panes` maps a title to a function that gives its content. A list follows its end until the reader scrolls up. */
  function tabbed(panes, first) {
    let shown = first in panes ? first : Object.keys(panes)[0];
    let [following, scrolled] = [true, 0];
    const [tabs, body] = [h("div.tabs", { role: "tablist" }), h("div.pane", { role: "tabpanel", tabindex: 0, onscroll })];
    const buttons = Object.keys(panes).map((title) => h("button", { role: "tab", onclick: () => refresh(title) }, title));

    function onscroll() {
      if (body.scrollTop + body.clientHeight >= body.scrollHeight - NEAR_THE_END) following = true;
      else if (body.scrollTop < scrolled) following = false;
      scrolled = body.scrollTop;
    }

    function refresh(title = shown) {
      if (title !== shown) [following, scrolled, body.scrollTop] = [true, 0, 0];
      shown = title;
      for (const button of buttons) button.setAttribute("aria-selected", button.textContent === shown);
      const content = panes[shown]();
      if (content !== body.firstChild) fill(body, content);
      requestAnimationFrame(() => following && body.firstChild?.matches?.("ol") && (body.scrollTop = body.scrollHeight));
    }
    return { node: h("aside.panel", fill(tabs, buttons), body), refresh, shown: () => shown };
  }

  return { chat, log, tabbed };
})();
