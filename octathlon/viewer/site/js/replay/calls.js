"use strict";
// A decision's calls to a model: each try, what it cost, and all that was sent and returned.

const Calls = (() => {
  const { h, fill } = Dom;
  const FAULTS = { cut_off: "cut off", refused: "refused by the model" };
  const opened = new Map();

  /** Its content is built when it is opened, and a title stays open or shut from step to step. */
  function folded(title, content, atFirst = false) {
    const open = opened.get(title) ?? atFirst;
    const node = h("details", { open }, h("summary", { onclick: () => opened.set(title, !node.open) }, title), open && content());
    node.addEventListener("toggle", () => node.open && node.children.length === 1 && fill(node, node.firstChild, content()));
    return node;
  }

  const written = ({ name, arguments: given }) => `${name}(${given})`;
  const said = ({ text, tool_calls }) => h("pre", [text, ...tool_calls.map(written)].filter(Boolean).join("\n"));
  const lookUps = (call) => call.tool_calls.filter(({ name }) => name !== "move");
  const message = ({ role, png, ...content }) => [
    h("h4", role), said(content), png && h("img", { src: `data:image/png;base64,${png}`, alt: "The picture in the prompt" }),
  ];

  function figures(calls) {
    const sum = (key) => calls.reduce((total, call) => total + call[key], 0);
    const cost = calls.some((call) => call.cost_usd == null) ? "cost unknown" : Format.dollars(sum("cost_usd"));
    return [cost, Format.seconds(sum("latency")), `${Format.number(sum("input_tokens"))} tokens in, ${Format.number(sum("output_tokens"))} out`];
  }

  const total = (calls) => calls.length > 1 && h("p.figures.total", [`${calls.length} calls in all`, ...figures(calls)].join(" · "));

  /** Tries are counted for each purpose, as an advisor's parts each have their own. A look-up uses none. */
  function heading(call, calls, tries) {
    const faults = calls.filter((other) => other.purpose === call.purpose && other.fault);
    const before = faults.filter((other) => calls.indexOf(other) < calls.indexOf(call)).length;
    const counts = faults.length > 0 && before < tries && (call.fault || lookUps(call).length === 0);
    const words = [call.purpose !== "move" && call.purpose, counts && `try ${before + 1} of ${tries}`, call.fault ? "rejected" : counts && "accepted"];
    const text = words.filter(Boolean).join(" · ") || (calls.length > 1 && (lookUps(call).length > 0 ? "look-up" : "answer"));
    return text && h(call.fault ? "h4.warning" : "h4", text);
  }

  /** `told` is the call whose explanation and reasoning already stand beside the move. */
  const listed = (calls, { systems, tries }, told) =>
    calls.map((call) => h(
      call.fault ? "div.call.rejected" : "div.call",
      heading(call, calls, tries),
      call.fault && h("p", `This reply was ${FAULTS[call.fault] ?? call.fault}, and was not played. `, h("span.muted", call.reason)),
      call !== told && call.explanation && h("blockquote", call.explanation),
      lookUps(call).length > 0 && h("blockquote", `Looks up ${lookUps(call).map(written).join("; ")}`),
      h("p.figures", [...figures([call]), call.model].filter(Boolean).join(" · ")),
      call.retries > 0 && h("p.figures", `Sent again after ${Format.counted(call.retries, "provider failure")}, which ${call.retries > 1 ? "use" : "uses"} no try.`),
      h("div.folds",
        folded("System prompt", () => h("pre", systems[call.system])),
        call.tools?.length > 0 && folded("Tools", () => h("pre", JSON.stringify(call.tools, null, 2))),
        folded("Prompt", () => [call.earlier > 0 && h("p.muted", `After ${Format.counted(call.earlier, "earlier message")}.`), call.messages.map(message)]),
        call !== told && call.reasoning && folded("Reasoning", () => h("pre", call.reasoning)),
        folded("Raw reply", () => said(call))),
    ));

  return { folded, total, listed };
})();
