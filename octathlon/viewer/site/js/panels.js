"use strict";
// What stands beside a board: decisions with their calls, talk, and the log.

const Panels = (() => {
  const { h, fill } = Dom;
  const SOURCES = { fallback: "fallback: no valid reply", forfeit: "forfeit: no valid reply", late: "too late to count" };

  /** A section's content is built when it is opened, and `opened` keeps it open from step to step. */
  function folded(opened, title, content) {
    const node = h("details", { open: opened.has(title) }, h("summary", title), opened.has(title) && content());
    node.addEventListener("toggle", () => {
      node.open ? opened.add(title) : opened.delete(title);
      if (node.open && node.children.length === 1) fill(node, node.firstChild, content());
    });
    return node;
  }

  function answer(values) {
    const chances = (stated) => Object.entries(stated).map(([label, chance]) => `${label} ${Math.round(100 * chance)}%`);
    const words = (value) => (typeof value === "string" ? value : (Array.isArray(value) ? value : chances(value)).join(", "));
    const shown = Object.entries(values).map(([name, value]) => [name, words(value)]);
    if (shown.length === 1) return h("p.answer", shown[0][1] || "nothing");
    const given = shown.filter(([, value]) => value);
    return given.length > 0 ? h("dl.answer", given.map(([name, value]) => [h("dt", name.replaceAll("_", " ")), h("dd", value)])) : h("p.answer", "nothing");
  }

  function call(made, systems, opened) {
    const tokens = `${Format.number(made.input_tokens)} tokens in, ${Format.number(made.output_tokens)} out`;
    const written = ({ name, arguments: given }) => `${name}(${given})`;
    const said = ({ text, tool_calls }) => h("pre", [text, ...tool_calls.map(written)].filter(Boolean).join("\n"));
    const lookUps = made.tool_calls.filter(({ name }) => name !== "move");
    const message = ({ role, png, ...content }) => [
      h("h4", role), said(content), png && h("img", { src: `data:image/png;base64,${png}`, alt: "The picture in the prompt" }),
    ];
    return h(
      made.fault ? "div.call.rejected" : "div.call",
      made.fault && h("p.warning", h("b", `Rejected, ${made.fault.replace("_", " ")}. `), made.reason),
      made.explanation && [h("h4", "Explanation"), h("blockquote", made.explanation)],
      lookUps.length > 0 && [h("h4", "Looks up"), h("blockquote", lookUps.map(written).join("; "))],
      h("p.figures", [made.purpose !== "move" && made.purpose, Format.seconds(made.latency), tokens,
        made.cost_usd == null ? "cost unknown" : Format.dollars(made.cost_usd), made.model].filter(Boolean).join(" · ")),
      folded(opened, "System prompt", () => h("pre", systems[made.system])),
      made.tools?.length > 0 && folded(opened, "Tools", () => h("pre", JSON.stringify(made.tools, null, 2))),
      folded(opened, "Prompt", () => [
        made.earlier > 0 && h("p.muted", `After ${Format.number(made.earlier)} earlier message${made.earlier > 1 ? "s" : ""}.`),
        made.messages.map(message),
      ]),
      made.reasoning && folded(opened, "Reasoning", () => h("pre", made.reasoning)),
      folded(opened, "Raw reply", () => said(made)),
    );
  }

  const decision = (step, who, { systems, real_time }, opened) =>
    h(
      "article.decision",
      h("h3", who, SOURCES[step.source] && h("span.tag.warning", SOURCES[step.source])),
      h("p.question", step.question),
      answer(step.answer),
      real_time && step.latency > 0 && h("p.figures", `Latency charged: ${Format.seconds(step.latency)}`),
      step.calls.map((made) => call(made, systems, opened)),
    );

  const notes = (made, who, systems, opened) =>
    h("article.decision", h("h3", who), h("p.question", "Revises its notes for the next match."), call(made, systems, opened));

  function chat(messages) {
    const said = ({ from, to, text, fresh }) =>
      h(
        fresh ? "li.fresh" : "li",
        h("b", `${from}`), to && to !== "all" && h("span.muted", ` to ${to}`),
        text ? h("p", `${text}`) : h("p.muted", "says nothing"),
      );
    return messages.length > 0 ? h("ol.chat", messages.map(said)) : h("p.empty", "Nothing has been said yet.");
  }

  const log = (lines) =>
    lines.length > 0 ? h("ol.log", lines.map(({ text, fresh }) => h(fresh ? "li.fresh" : "li", text))) : h("p.empty", "Nothing has happened yet.");

  /** `panes` maps a title to a function that gives its content. Talk and logs stay scrolled to their end. */
  function tabbed(panes, first) {
    let shown = first in panes ? first : Object.keys(panes)[0];
    const [tabs, body] = [h("div.tabs", { role: "tablist" }), h("div.pane", { role: "tabpanel" })];
    const buttons = Object.keys(panes).map((title) => h("button", { role: "tab", onclick: () => refresh(title) }, title));

    function refresh(title = shown) {
      shown = title;
      for (const button of buttons) button.setAttribute("aria-selected", button.textContent === shown);
      fill(body, panes[shown]());
      if (body.firstChild?.matches?.("ol")) requestAnimationFrame(() => (body.scrollTop = body.scrollHeight));
    }
    return { node: h("aside.panel", fill(tabs, buttons), body), refresh, shown: () => shown };
  }

  return { decision, notes, chat, log, tabbed };
})();
