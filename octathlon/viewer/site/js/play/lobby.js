"use strict";
// Choosing a match to play.

const Lobby = (() => {
  const { h, fill, select } = Dom;
  const choice = { game: null, opponent: "bot", position: "", latency: 0.5, settings: {} };

  function number(label, value, bounds, onChange) {
    const onchange = ({ target }) => onChange(target.valueAsNumber);
    return h("label.field", h("span", label), h("input", { type: "number", step: "any", required: true, value, ...bounds, onchange }));
  }

  function setting(field, value, onChange) {
    const label = Format.words(field.name);
    const options = typeof field.value === "boolean" ? [false, true] : field.options;
    if (options.length === 0) return number(label, value, { min: field.min, max: field.max }, onChange);
    const shown = (option) => ({ true: "yes", false: "no" })[option] ?? `${option}`;
    return select(label, options.map((option, index) => [index, shown(option)]), options.indexOf(value), (index) => onChange(options[index]));
  }

  async function create(onStarted) {
    const { games } = await Data.ask("play/games");
    const [picker, seating, settings] = [h("div.games"), h("div.filters"), h("div.filters")];
    const [refusal, remark] = [h("p.warning", { role: "alert" }), h("p.caption")];
    const game = () => games.find(({ name }) => name === choice.game);
    let asking;

    async function refreshSeating() {
      const asked = (asking = Data.post("play/table", { ...choice, position: null }));
      const table = await asked.catch((error) => ({ positions: [], error: error.message }));
      if (asked !== asking) return;
      const places = table.positions.map((name, index) => [index, name.replace(/^seat(\d+)$/, "Seat $1")]);
      const distinct = places.filter(([index, name]) => places.findIndex(([, other]) => other === name) === index);
      if (!distinct.some(([index]) => `${index}` === choice.position)) choice.position = "";
      fill(refusal, table.error);
      fill(remark, table.simulated && "This game runs on a simulator. ", table.real_time && "The game waits while you think, and then charges every seat the same latency.");
      fill(
        seating,
        places.length > 1 && [
          select("Against", game().opponents.map((name) => [name, name]), choice.opponent, (name) => (choice.opponent = name)),
          select("You play", [["", "Each in turn"], ...distinct], choice.position, (index) => (choice.position = index)),
        ],
        table.real_time && number("Latency in seconds", choice.latency, { min: 0, max: 3600 }, (value) => (choice.latency = value)),
      );
    }

    function choose(name) {
      if (name !== choice.game) Object.assign(choice, { game: name, position: "", settings: {} });
      if (!game().opponents.includes(choice.opponent)) choice.opponent = "bot";
      fill(picker, games.map((other) =>
        h("button.option", { type: "button", "aria-pressed": `${other.name === name}`, onclick: () => choose(other.name) }, other.title)));
      fill(settings, game().settings.map((field) =>
        setting(field, choice.settings[field.name] ?? field.value, (value) => ((choice.settings[field.name] = value), refreshSeating()))));
      return refreshSeating();
    }

    async function start(event) {
      event.preventDefault();
      try {
        await Data.post("play/start", { ...choice, position: choice.position === "" ? null : +choice.position });
        onStarted();
      } catch (error) {
        fill(refusal, error.message);
      }
    }
    await choose((game() ?? games[0]).name);
    return [
      h("h1", "Play"),
      h("p.lead", "Take a seat. You see what a model would see, and the match is saved and rated with the rest."),
      h("form.lobby", { onsubmit: start }, h("h2", "Game"), picker, seating, remark, h("h2", "Settings"), settings, refusal, h("button.primary", "Start")),
    ];
  }

  return { create };
})();
