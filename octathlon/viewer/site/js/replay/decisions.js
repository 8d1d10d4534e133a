"use strict";
// One decision: the move, the better one if a grade names it, and the model's own account.

const Decisions = (() => {
  const { h } = Dom;
  const WORTH_NAMING = 0.2; // Of a blunder's limit.

  /** Fields that are also in `unless`, with the same value, are left out. */
  function answer(values, unless = {}) {
    const chances = (stated) => Object.entries(stated).map(([label, chance]) => `${label} ${Math.round(100 * chance)}%`);
    const words = (value) => (typeof value === "string" ? value : (Array.isArray(value) ? value : chances(value)).join(", "));
    const fields = Object.entries(values).map(([name, value]) => [name, words(value)]);
    if (fields.length === 1) return h("p.answer", fields[0][1] || "nothing");
    const shown = fields.filter(([name, value]) => value !== words(unless[name] ?? ""));
    if (shown.length === 0) return h("p.answer", "nothing");
    return h("dl.answer", shown.map(([name, value]) => [h("dt", name.replaceAll("_", " ")), h("dd", value || "nothing")]));
  }

  function remark({ source, calls }) {
    if (source === "forfeit") return calls.length > 0 ? "forfeits: no valid reply" : "resigns";
    return { fallback: "fallback: no valid reply", late: "too late to count" }[source];
  }

  /** A move is named as better only if its lead is beyond the grade's noise. */
  function verdict({ grade, answer: played }, grades, onBoard) {
    const isClear = grade.blunder || (grade.loss > 2 * grade.error && grade.loss >= WORTH_NAMING * grades.limit);
    if (!isClear) return h("p.figures", "The grader found nothing clearly better.");
    return h(
      "div.instead",
      h("div.heading", h("h4", "Better"), onBoard),
      answer(grade.best, played),
      h("p.figures", `The move played ${Standing.loss(grade, grades)}.`),
    );
  }

  /** `onBoard` is a control that shows the two moves on the board. */
  function one(step, who, timeline, onBoard) {
    const { calls, grade, source } = step;
    const told = source !== "fallback" && calls.findLast((call) => !call.fault && !call.overruled && !call.purpose.startsWith("part:") && (call.explanation || call.reasoning));
    return h(
      "article.decision",
      h("h3", who, grade?.blunder && h("span.tag.costly", "blunder"), remark(step) && h("span.tag.warning", remark(step))),
      h("p.question", step.question),
      source !== "forfeit" && answer(step.answer),
      source === "fallback" && h("p.figures", "This was played for the model, as none of its replies could be used."),
      grade && verdict(step, timeline.grades, onBoard),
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
