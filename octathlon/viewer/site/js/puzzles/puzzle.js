"use strict";
// One puzzle, to be tried as a model would meet it. The players' results show once it is answered.

const Puzzle = (() => {
  const { h, fill } = Dom;
  const MOST_ANSWERS = 6;

  /** A right answer fits one of the patterns, each of which lists the options allowed in the fields that matter. */
  const fits = (pattern, answer) => Object.entries(pattern).every(([name, labels]) => labels.includes(answer[name]));
  const firstOf = (pattern) => Object.fromEntries(Object.entries(pattern).map(([name, [label]]) => [name, label]));

  const results = ({ attempts }) =>
    attempts.length > 0 && [
      h("h4", "The players"),
      h("ul.attempts", attempts.map((attempt) => h(
        "li", PuzzleList.mark(attempt), h("a", { href: Route.to(`match/${attempt.match}`) }, h("b", attempt.player), ` ${PuzzleList.verdict(attempt)}`)))),
    ];

  function solution({ answers, why }, row) {
    const pattern = (one) => h("div.right", Object.values(one).map((labels) => h("p", labels.flatMap((label, index) => [index > 0 && h("span.muted", " or "), label]))));
    return [
      h("h4", answers.length > 1 ? "Right answers" : "The right answer"),
      answers.slice(0, MOST_ANSWERS).map(pattern),
      answers.length > MOST_ANSWERS && h("p.muted", `And ${Format.number(answers.length - MOST_ANSWERS)} more.`),
      h("p", h("b", `${Format.words(row.theme)}: `), why),
    ];
  }

  function stage(board, position, row, next) {
    const turn = h("div.turn");
    const panel = Panels.tabbed({
      Log: () => Panels.log(position.log.map((text) => ({ text }))),
      "As text": () => h("pre.plain", position.view),
      Rules: () => h("pre.plain", position.rules),
    });
    // Notes and stated chances decide no puzzle.
    const form = { ...position.form, fields: position.form.fields.filter(({ kind }) => !["text", "chances"].includes(kind)) };

    function ask() {
      board.show(position.picture);
      fill(turn, h("button.quiet.give-up", { onclick: () => reveal(null) }, "Show the answer"), Form.create(form, reveal, board));
    }

    async function reveal(answer) {
      const solved = Boolean(answer) && position.answers.some((pattern) => fits(pattern, answer));
      PuzzleList.noteTry(row.number, solved);
      const verdict = h(
        "div.solution",
        h(solved ? "h2.solved" : "h2", { tabindex: -1 }, solved ? "Solved" : answer ? "Missed" : "Not answered"),
        solution(position, row),
        h("div.buttons", next && h("a.button.primary", { href: next }, "Next puzzle"), h("button", { onclick: ask }, "Try again")),
        results(row),
      );
      // The second half of a double click on an option would land on what took its place.
      verdict.addEventListener("click", (event) => event.detail > 1 && (event.preventDefault(), event.stopPropagation()), true);
      fill(turn, verdict).querySelector("h2").focus({ preventScroll: true });
      board.show(position.picture);
      if (answer && !solved) board.point(answer, "worse");
      board.point(solved ? answer : firstOf(position.answers[0]), "better");
    }
    ask();
    panel.refresh();
    return h("div.stage.playing", board.node, turn, panel.node);
  }

  async function page({ site, id, query }) {
    const data = await Data.get("puzzles");
    const row = data.rows.find(({ number }) => `${number}` === id);
    if (!row) throw new Error("No puzzle here has that number.");
    const position = PuzzleList.canBeTried(site, row)
      ? await Data.get(`puzzle/${row.number}`).catch((error) => ({ error: error.message }))
      : { error: "The report holds only its results. Use “octathlon view”." };
    const listed = PuzzleList.chosen(data, query);
    const after = listed.slice(listed.indexOf(row) + 1).find((other) => PuzzleList.canBeTried(site, other));
    const back = h("a.link", { href: Route.to("puzzles", PuzzleList.narrowing(query)) }, "Back to the list");
    const board = Board.create({ clickZooms: false });
    return [
      h("div.title", h("h1", `${data.games[row.game]} puzzle`), h("p.lead", `${row.difficulty} · no. ${row.number} · `, back),
        !position.error && h("div.actions", board.zoomButton())),
      position.error
        ? h("div.solution", h("p", `This puzzle cannot be tried here. ${position.error}`), results(row))
        : stage(board, position, row, after && Route.to(`puzzle/${after.number}`, PuzzleList.narrowing(query))),
    ];
  }

  return { page };
})();
