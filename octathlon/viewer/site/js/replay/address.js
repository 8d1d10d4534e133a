"use strict";
// A replay's address. Its `step` is the counter's, so a seat's address tells no more than the seat's own steps.

const Address = (() => {
  const ALL = "all";
  const REST_MS = 350; // Browsers limit how often the address may change.
  const timelineOf = (id, view) => Data.get(`match/${encodeURIComponent(id)}/${view}`);
  const parts = (id, view, step) => [`match/${id}`, { view: view === ALL ? "" : view, step: step || "" }];

  /** `decision` is a number in the table of grades. It counts every seat's decisions, so it opens the all-seeing view. */
  async function read(id, query) {
    const view = /^\d+$/.test(query.view) && !query.decision ? query.view : ALL;
    return { view, timeline: await timelineOf(id, view), step: parseInt(query.step) || 0, decision: parseInt(query.decision) };
  }

  /** Goes to the same moment in another view, or else to its latest before that. */
  async function switchView(id, from, step, to) {
    const { seat_steps } = await timelineOf(id, ALL);
    const within = from === ALL ? step : seat_steps[from][step];
    Route.go(...parts(id, to, to === ALL ? within : to === from ? step : Math.max(0, seat_steps[to].findLastIndex((at) => at <= within))));
  }

  /** Gives a function that keeps the address at a step: at once, or after a rest if it has just changed. */
  function keeper(id, view, signal) {
    let [noted, wanted, resting] = [location.hash, 0, false];

    /** A click changes the address a moment before the page is left, and that must not be written over. */
    function note() {
      resting = !signal.aborted && location.hash === noted && Route.to(...parts(id, view, wanted)) !== noted;
      if (!resting) return;
      Route.note(...parts(id, view, wanted));
      noted = location.hash;
      setTimeout(note, REST_MS);
    }
    return (step) => {
      wanted = step;
      if (!resting) note();
    };
  }

  return { ALL, read, switchView, keeper };
})();
