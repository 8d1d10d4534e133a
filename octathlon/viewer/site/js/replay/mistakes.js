"use strict";
// Marks under the slider where a call went wrong, and buttons that go to the next of these or the next blunder.

const Mistakes = (() => {
  const { h } = Dom;
  const KINDS = [
    { style: "failure", noun: "provider failure", count: ({ calls }) => calls.reduce((sum, call) => sum + call.retries, 0) },
    { style: "retry", noun: "rejected reply", plural: "rejected replies", count: ({ calls }) => calls.filter((call) => call.fault).length },
    { style: "fallback", noun: "fallback", count: ({ source, calls }) => +(source === "fallback" || (source === "forfeit" && calls.length > 0)) },
    { style: "costly", noun: "blunder", isOnTheCurve: true, count: ({ grade }) => +Boolean(grade?.blunder) },
  ];

  /** `open(decision)` shows one, and `now()` gives the step and the decision on show. */
  function create(decisions, last, who, now, open) {
    const kinds = KINDS.map((kind) => ({ ...kind, found: decisions.filter(kind.count) })).filter(({ found }) => found.length);
    const mark = ({ style, noun, found }) =>
      found.map((one) => h(`i.mark.${style}`, { title: `Step ${one.at}, ${who(one.seat)}: ${noun}`, style: { left: `${(100 * one.at) / (last || 1)}%` }, onclick: () => open(one) }));

    function next(found) {
      const { step, chosen } = now();
      return (found.includes(chosen) ? found[found.indexOf(chosen) + 1] : found.find(({ at }) => at > step)) ?? found[0];
    }

    function button({ style, noun, plural = `${noun}s`, count, found }) {
      const total = found.reduce((sum, one) => sum + count(one), 0);
      return h("button.quiet", { title: `Go to the next ${noun}`, onclick: () => open(next(found)) }, h(`i.mark.${style}`), `${Format.number(total)} ${total === 1 ? noun : plural}`);
    }
    return { marks: h("div.marks", kinds.filter((kind) => !kind.isOnTheCurve).map(mark)), buttons: kinds.length > 0 && h("div.faults", kinds.toReversed().map(button)) };
  }

  return { create };
})();
