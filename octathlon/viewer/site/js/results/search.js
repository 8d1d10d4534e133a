"use strict";
// Finds words in one player's reasoning and explanations, a match at a time, as `octathlon search --in reasoning` does.

const Search = (() => {
  const { h, fill } = Dom;
  const [AROUND, BATCH, AT_ONCE, HEAD_START_MS] = [110, 30, 4, 400];

  /** Case is ignored, and any gap between words fits any other. */
  const patternFor = (text) => new RegExp(text.trim().split(/\s+/).map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("\\s+"), "iu");

  function excerpt(text, { index, 0: words }) {
    const [start, end] = [Math.max(0, index - AROUND), index + words.length];
    return [start > 0 && "…", text.slice(start, index), h("mark", words), text.slice(end, end + AROUND), end + AROUND < text.length && "…"];
  }

  /** At most one for each part of a decision. */
  function hitsIn(site, row, player, passages, pattern) {
    const found = passages.filter((one) => one.player === player && pattern.test(one.text));
    const others = [...new Set(row.players.map(({ name }) => name))].filter((name) => name !== player);
    return [...Map.groupBy(found, ({ seat, step, where }) => [seat, step, where].join()).values()].map(([{ step, where, text }]) => h(
      "li",
      h("a.link", { href: Route.to(`match/${row.id}`, { decision: step }) }, `${Format.game(site, row.game)}, seed ${row.seed}, ${step == null ? "notes" : `decision ${step}`}`),
      h("small", ` · ${where}`, others.length > 0 && ` · with ${others.join(", ")}`),
      h("p", excerpt(text, pattern.exec(text))),
    ));
  }

  function reach(own, searched) {
    const all = Format.counted(own.length, "match");
    if (searched.length === own.length) return `Looks through its reasoning and explanations in ${all}.`;
    return `This report holds the words of only the ${Format.number(searched.length)} of its ${all} that have a replay. “octathlon view” and “octathlon search” look through them all.`;
  }

  async function section({ site, player, words, signal }) {
    const own = (await Data.get("matches")).rows.filter((row) => row.players.some(({ name, calls }) => name === player && calls));
    const rows = own.filter(({ id }) => site.replays?.includes(id) ?? true);
    const input = h("input", { type: "search", value: words, placeholder: "Words to look for", "aria-label": "Words to look for" });
    const results = h("div");

    /** It pauses after each batch of hits, since a large folder takes long to read. */
    function start(text) {
      const [list, status, more] = [h("ol.hits"), h("p.caption", { role: "status" }), h("button", { hidden: true, onclick: goOn }, "Find more")];
      const [pattern, waiting] = [patternFor(text), []];
      let [done, unread] = [0, 0];
      fill(results, text.trim() && [list, status, more]);
      const read = (row) => Data.get(`match/${row.id}/reasoning`).catch(() => (unread++, { passages: [] }));

      async function goOn() {
        more.hidden = true;
        status.ariaBusy = true;
        while (waiting.length < BATCH && done < rows.length && list.parentNode && !signal.aborted) {
          fill(status, `Searching match ${Format.number(done + 1)} of ${Format.number(rows.length)}…`);
          const next = rows.slice(done, (done = Math.min(rows.length, done + AT_ONCE)));
          for (const [index, { passages }] of (await Promise.all(next.map(read))).entries()) {
            waiting.push(...hitsIn(site, next[index], player, passages, pattern));
          }
        }
        const found = list.children.length + waiting.length;
        list.append(...waiting.splice(0, BATCH));
        const where = done < rows.length ? `the first ${Format.number(done)} of ${Format.number(rows.length)} matches` : Format.counted(done, "match");
        fill(status, `Found ${found ? Format.counted(found, "place") : "nothing"} in ${where}.`, unread > 0 && ` ${Format.number(unread)} could not be read.`);
        status.ariaBusy = false;
        more.hidden = done === rows.length && waiting.length === 0;
      }
      return goOn();
    }

    function onsubmit(event) {
      event.preventDefault();
      Route.note("player", { name: player, words: input.value.trim() });
      start(input.value);
    }
    // So that Back finds its hits in place, and can return to the same scroll.
    if (words) await Promise.race([start(words), new Promise((resolve) => setTimeout(resolve, HEAD_START_MS))]);
    return own.length > 0 && Figure.framed(
      { title: "Search its reasoning", caption: reach(own, rows) },
      h("form.search", { onsubmit, role: "search" }, input, h("button.primary", "Search")),
      results,
    );
  }

  return { section };
})();
