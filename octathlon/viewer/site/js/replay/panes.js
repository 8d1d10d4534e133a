"use strict";
// What a replay's tabs hold at the step on show.

const Panes = (() => {
  const { h } = Dom;

  /** All that came up to a step, however much. From step to step only the list's end changes. */
  function growing(parts, listOf) {
    const items = parts.flat();
    let [list, count] = [null, 0];
    const ends = parts.map((part) => (count += part.length));
    return (step) => {
      const [start, end] = [ends[step - 1] ?? 0, ends[step]];
      if (end === 0) return listOf([]);
      list ??= listOf(items.slice(0, end));
      for (let extra = list.children.length - end; extra > 0; extra--) list.lastChild.remove();
      if (list.children.length < end) list.append(...listOf(items.slice(list.children.length, end)).children);
      for (const item of list.querySelectorAll(".fresh")) item.classList.remove("fresh");
      for (let at = start; at < end; at++) list.children[at].classList.add("fresh");
      return list;
    };
  }

  /** Where a clock runs, each seat's latest orders still stand. Otherwise, the decisions that led to this step. */
  function standing({ moments, seats }, step) {
    const latest = (fits) => moments.findLast((moment, at) => at <= step && moment.steps.some(fits))?.steps.filter(fits) ?? [];
    if (moments[step].clock == null) return latest(() => true);
    return seats.flatMap((_, seat) => latest((made) => made.seat === seat));
  }

  /** `now()` gives the step, and the decision that was asked for, which comes first. */
  function create(timeline, who, now, onBoard) {
    const { moments } = timeline;
    const chat = growing(moments.map((moment) => moment.chat), Panels.chat);
    const log = growing(moments.map((moment) => moment.events.map((text) => ({ text }))), Panels.log);
    const named = (seat) => [timeline.seats.length > 1 && Curves.dot(seat), who(seat)];

    function decisions() {
      const { step, chosen } = now();
      const { events, steps, clock } = moments[step];
      const [made, earlier] = [standing(timeline, step), clock == null && steps.length === 0];
      const happened = events.length > 0 && h("div.events", h("h4", "What happened"), events.map((event) => h("p", event)));
      return [
        earlier && happened,
        made.length === 0 ? h("p.empty", "No decision yet. Press play, or step with the arrow keys.") : earlier && h("h4", "Decided earlier"),
        made.toSorted((one, other) => (other === chosen) - (one === chosen)).map((one) => Decisions.one(one, named(one.seat), timeline, onBoard(one))),
        !earlier && happened,
        step === moments.length - 1 && timeline.notes.map(({ seat, call }) => Decisions.notes(call, named(seat), timeline)),
      ];
    }
    return {
      Decision: decisions,
      ...(moments.some((moment) => moment.chat.length) && { Chat: () => chat(now().step) }),
      Log: () => log(now().step),
    };
  }

  return { create };
})();
