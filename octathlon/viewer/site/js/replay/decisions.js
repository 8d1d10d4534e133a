"use strict";
// One decision: the move, the better one if a grade names it, and the model's own account.

const Decisions = (() => {
  const { h } = Dom;
  const WORTH_NAMING = 0.2; // Of a blunder's limit.

  function answer(values) {
    const chances = (stated) => Object.entries(stated).map(([label, chance]) => `${label} ${Math.round(100 * chance)}%`);
    const words = (value) => (typeof value === "string" ? value : (Array.isArray(value) ? value : chances(value)).join(", "));
    const shown = Object.entries(values).map(([name, value]) => [name, words(value)]);
    if (shown.length === 1) return h("p.answer", shown[0][1] || "nothing");
    const given = shown.filter(([, value]) => value);
    return given.length > 0 ? h("dl.answer", given.map(([name, value]) => [h("dt", name.replaceAll("_", " ")), h("dd", value)])) : h("p.answer", "nothing");
  }

  function remark({ source, calls }) {
    if (source === "forfeit") return calls.length > 0 ? "forfeits: no valid reply" : "resigns";
    return { fallback: "fallback: no valid reply", late: "too late to count" }[source];
  }

  /** A move is named as better only if its lead is beyond the grade's noise. */
  function verdict({ best, loss, error, blunder }, grades, onBoard) {
    if (!blunder && (loss <= 2 * error || loss < WORTH_NAMING * grades.limit)) return h("p.figures.sound", "Graded: nothing clearly better was found.");
    return h(
      blunder ? "div.better.blunder" : "div.better",
      h("div.heading", h("h4", "Better"), onBoard),
      answer(best),
      h("p.figures", `The move played loses ${Standing.loss(loss, error, grades)}.`),
    );
  }

  /** `onBoard` is a control that shows the two moves on the board. */
  function one(step, who, timeline, onBoard) {
    const { calls, grade, source } = step;
    const told = source !== "fallback" && calls.findLast((call) => !call.fault && !call.purpose.startsWith("part:") && (call.explanation || call.reasoning));
    return h(
      "article.decision",
      h("h3", who, grade?.blunder && h("span.tag.blunder", "blunder"), remark(step) && h("span.tag.warning", remark(step))),
      h("p.question", step.question),
      source !== "forfeit" && answer(step.answer),
      source === "fallback" && h("p.figures", "The harness played this, as no reply could be used."),
      grade && verdict(grade, timeline.grades, onBoard),
      told && h("div.account",
        told.explanation && [h("h4", "Explanation"), h("blockquote", told.explanation)],
        told.reasoning && Calls.folded("Reasoning", () => h("blockquote.reasoning", told.reasoning), grade?.blunder)),
      timeline.real_time && step.latency > 0 && h("p.figures", `Latency charged: ${Format.seconds(step.latency)}`),
      Calls.total(calls),
      Calls.listed(calls, timeline, told),
    );
  }

  const notes = (call, who, timeline) =>
    h("article.decision", h("h3", who), h("p.question", "Revises its notes for the next match."), Calls.listed([call], timeline));

  return { one, notes };
})();
