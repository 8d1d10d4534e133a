"use strict";
// A decision as a form. The server has the last word on what is legal.

const Form = (() => {
  const { h, fill } = Dom;
  const WORTH_A_SEARCH = 24;
  const WORTH_A_MENU = 5;

  /** A button for each distinct option, with help on the one under the pointer or the focus. */
  function choices(field, help, pick) {
    const buttons = [...new Set(field.options)].map((label) => {
      const explain = () => fill(help, field.help[label]);
      return h(
        "button.option", { type: "button", value: label, onclick: () => pick(label), onmouseenter: explain, onfocus: explain },
        label, field.notes[label] && h("small", field.notes[label]),
      );
    });
    const narrow = ({ target }) => buttons.forEach((button) => (button.hidden = !button.textContent.toLowerCase().includes(target.value.toLowerCase())));
    const search = buttons.length > WORTH_A_SEARCH && h("input", {
      type: "search", placeholder: `Search ${buttons.length} options`, oninput: narrow,
      onkeydown: (event) => event.key === "Enter" && event.preventDefault(),
    });
    return { buttons, node: [search, h("div.options", buttons)] };
  }

  function one(field, help, submitAtOnce) {
    let value = field.default;
    const { buttons, node } = choices(field, help, (label) => (choose(label), submitAtOnce?.()));

    function choose(label) {
      value = label;
      for (const button of buttons) button.ariaPressed = button.value === label;
    }
    if (!submitAtOnce) choose(value);
    return { node, value: () => value };
  }

  function menu(field, help) {
    const option = (label) => h("option", { value: label, selected: label === field.default }, label, field.notes[label] && ` (${field.notes[label]})`);
    const explain = () => fill(help, field.help[node.value]);
    const unchosen = field.default == null && h("option", { value: "" }, "Choose…");
    const node = h("select", { "aria-label": field.name, required: true, onchange: explain, onfocus: explain }, unchosen, [...new Set(field.options)].map(option));
    return { node, value: () => node.value };
  }

  function several(field, help) {
    const picked = [...(field.default ?? [])];
    const tray = h("div.tray");
    const { buttons, node } = choices(field, help, (label) => (picked.push(label), refresh()));
    const count = (labels, label) => labels.filter((other) => other === label).length;

    function refresh() {
      for (const button of buttons) {
        const spent = !field.repeats && count(picked, button.value) >= count(field.options, button.value);
        button.disabled = spent || picked.length >= field.at_most;
      }
      const bounds = field.at_least === field.at_most ? field.at_most : `${field.at_least} to ${field.at_most}`;
      const chip = (label, index) =>
        h("button.chip", { type: "button", title: "Take back", onclick: () => (picked.splice(index, 1), refresh()) }, field.ordered && `${index + 1}. `, label, " ×");
      fill(tray, h("span.muted", `Choose ${bounds}${field.ordered ? ", in order" : ""}:`), picked.map(chip));
    }
    refresh();
    return { node, tray, value: () => picked };
  }

  /** A slider for each option, at its default. Only those that were moved are stated. */
  function chances(field) {
    const stated = {};
    const row = (label) => {
      const percent = Math.round(100 * field.default[label]);
      const shown = h("output", `${percent}%`);
      const move = ({ target }) => ((stated[label] = target.value / 100), fill(shown, `${target.value}%`));
      return h("label", h("span", label), h("input", { type: "range", min: 0, max: 100, value: percent, oninput: move }), shown);
    };
    return { node: h("div.chances", field.options.map(row)), value: () => stated };
  }

  function text(field) {
    const node = h("textarea", { maxlength: field.max_length, rows: 2, "aria-label": field.name }, field.default);
    return { node, value: () => node.value };
  }

  /** `send` takes the answer, and rejects with the reason if it is not legal. */
  function create({ question, fields }, send) {
    const [help, refusal] = [h("p.help"), h("p.warning", { role: "alert" })];
    const alone = fields.length === 1;
    const atOnce = alone && fields[0].kind === "one";
    const inputs = fields.map((field) => {
      if (field.kind === "one") return !alone && field.options.length > WORTH_A_MENU ? menu(field, help) : one(field, help, atOnce ? submit : null);
      if (field.kind === "chances") return chances(field);
      return field.kind === "several" ? several(field, help) : text(field);
    });

    async function submit(event) {
      event?.preventDefault();
      const answer = fields.map((field, index) => [field.name, inputs[index].value()]).filter(([, value]) => value != null);
      node.inert = true;
      try {
        await send(Object.fromEntries(answer));
      } catch (error) {
        fill(refusal, error.message);
        node.inert = false;
      }
    }
    const labelled = new Map(fields.flatMap((field) => Object.entries(field.help ?? {}).map(([label, words]) => [words, label])));
    const texts = [...labelled].map(([words, label]) => [h("b", label), " · ", words]);
    const node = h(
      "form.move", { onsubmit: submit },
      h("p.asked", question),
      fields.map((field, index) => h("fieldset", !alone && h("legend", Format.words(field.name)), field.about && h("p.caption", field.about), inputs[index].node, !alone && inputs[index].tray)),
      texts.length > 0 && h("details.more", h("summary", "Help on every option"), Dom.notes(texts)),
      h("div.closing", alone && inputs[0].tray, refusal, texts.length > 0 && fill(help, h("span.muted", "Point at an option for help.")), !atOnce && h("button.primary", "Confirm")),
    );
    return node;
  }

  return { create };
})();
