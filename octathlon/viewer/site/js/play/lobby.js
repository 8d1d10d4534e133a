"use strict";
// Choosing a match to play, or one to take up again.

const Lobby = (() => {
  const { h, fill, select } = Dom;
  const LATEST_SHOWN = 3;
  const choice = { game: Stored.forGood.get("game"), opponent: "bot", position: "", latency: 0.5, settings: {} };
  const chosen = () => ({ ...choice, position: choice.position === "" ? null : +choice.position });
  const worded = (value) => ({ true: "yes", false: "no" })[value] ?? `${value}`;
  const seatName = (name) => name.replace(/^seat(\d+)$/, "Seat $1");

  function number(label, value, bounds, onChange) {
    const onchange = ({ target }) => onChange(target.valueAsNumber);
    return h("label.field", h("span", label), h("input", { type: "number", step: "any", required: true, value, ...bounds, onchange }));
  }

  function setting(field, value, onChange) {
    const options = typeof field.value === "boolean" ? [false, true] : field.options;
    const input = options.length === 0
      ? number(field.title, value, { min: field.min, max: field.max, step: field.whole ? 1 : "any" }, onChange)
      : select(field.title, options.map((option, index) => [index, worded(option)]), options.indexOf(value), (index) => onChange(options[index]));
    input.lastChild.setAttribute("aria-describedby", `help-${field.name}`);
    return h("div.setting", input, h("small", { id: `help-${field.name}` }, field.help));
  }

  function unfinishedMatch({ match, game, title, opponent, seat, settings, opened, obstacle }, games, refusal) {
    const offered = games.find(({ name }) => name === game)?.settings ?? [];
    const when = new Date(1000 * opened).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });
    const changed = Object.entries(settings).map(([name, value]) => `${offered.find((field) => field.name === name)?.title ?? name}: ${worded(value)}`);
    const resign = async () => (await Host.confirmResigning(title)) && Host.act("resume", { match, resign: true });
    return h(
      "li",
      h("div", h("b", title), opponent && ` against ${opponent}`, h("small", [seat && seatName(seat), ...changed, `opened ${when}`].filter(Boolean).join(" · "))),
      obstacle ? h("p.caption", obstacle) : h("div.buttons", Host.button("button.primary", "Resume", refusal, () => Host.act("resume", { match })), Host.button("button", "Resign", refusal, resign)),
    );
  }

  function unfinishedMatches(matches, games) {
    const refusal = h("p.warning", { role: "alert" });
    const list = (some) => h("ul.unfinished", some.map((match) => unfinishedMatch(match, games, refusal)));
    const older = matches.slice(LATEST_SHOWN);
    return matches.length > 0 && [
      h("h2", "Unfinished"), list(matches.slice(0, LATEST_SHOWN)),
      older.length > 0 && h("details.older", h("summary", `${older.length} older`), list(older)), refusal,
    ];
  }

  async function create() {
    const { games, unfinished } = await Data.ask("play/games");
    const [picker, seating, settings] = [h("div.games"), h("div.filters"), h("div.settings")];
    const [refusal, remark, starter, outlook] = [h("p.warning", { role: "alert" }), h("p.caption"), h("button.primary", "Start"), h("span.muted")];
    const game = () => games.find(({ name }) => name === choice.game);
    let asking, seatedFor;

    function showSeating(table) {
      const places = table.positions.map((name, index) => [index, seatName(name)]);
      const distinct = places.filter(([index, name]) => places.findIndex(([, other]) => other === name) === index);
      const change = (key) => (value) => ((choice[key] = value), refresh());
      if (!distinct.some(([index]) => `${index}` === choice.position)) choice.position = "";
      fill(remark, table.simulated && "This game runs on a simulator. ", table.real_time && "The game waits while you think, and then charges every seat the same latency.");
      fill(
        seating,
        places.length > 1 && [
          select("Against", game().opponents.map((name) => [name, name]), choice.opponent, change("opponent")),
          select("You play", [["", "Each in turn"], ...distinct], choice.position, change("position")),
        ],
        table.real_time && number("Latency in seconds", choice.latency, { min: 0, max: 3600 }, change("latency")),
      );
    }

    /** The seating is drawn again only if it differs, or a menu would lose the focus. */
    async function refresh() {
      const asked = (asking = Host.ask("table", chosen()));
      const { resumes, error, ...table } = await asked.catch(({ message }) => ({ positions: [], error: message }));
      if (asked !== asking) return;
      const beside = !error && unfinished.some((match) => match.game === choice.game);
      fill(refusal, error);
      fill(outlook, resumes ? "These choices take up your unfinished match." : beside && "This starts a new match. Your unfinished one is kept.");
      const seats = JSON.stringify([choice.game, table]);
      if (seats !== seatedFor) showSeating(table);
      seatedFor = seats;
    }

    function change(field, value) {
      choice.settings[field.name] = value;
      if (value === field.value) delete choice.settings[field.name];
      refresh();
    }

    function choose(name) {
      if (name !== choice.game) Object.assign(choice, { game: name, position: "", settings: {} });
      if (!game().opponents.includes(choice.opponent)) choice.opponent = "bot";
      for (const button of picker.children) button.ariaPressed = button.value === name;
      fill(settings, game().settings.map((field) => setting(field, choice.settings[field.name] ?? field.value, (value) => change(field, value))));
      return refresh();
    }

    async function start(event) {
      event.preventDefault();
      node.inert = true;
      try {
        await Host.act("start", chosen());
        Stored.forGood.set("game", choice.game);
        App.render();
      } catch (error) {
        const elsewhere = (await Data.ask("play/state").catch(() => null))?.session;
        fill(refusal, error.message, " ", elsewhere && h("button", { type: "button", onclick: App.render }, "Go to that match"));
        node.inert = false;
      }
    }
    fill(picker, games.map(({ name, title }) => h("button.option", { type: "button", value: name, onclick: () => choose(name) }, title)));
    // A first visit opens on a game whose engine is installed.
    for (const { name } of game() ? [game()] : games) {
      await choose(name);
      if (!refusal.hasChildNodes()) break;
    }
    const node = h("div.lobby", unfinishedMatches(unfinished, games),
      h("form", { onsubmit: start }, h("h2", "Game"), picker, seating, remark, h("h2", "Settings"), settings, h("div.starting", refusal, h("div.buttons", starter, outlook))));
    Host.settle(node);
    return [h("h1", "Play"), h("p.lead", "Take a seat. You see what a model would see, and the match is saved and rated with the rest."), node];
  }

  return { create };
})();
