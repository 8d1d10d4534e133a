"use strict";
// One input for each kind of field. Each has `get` and `set`; one with options also has `offers`, for the board.

const Fields = (() => {
  const { h, fill } = Dom;
  const WORTH_A_SEARCH = 24;
  const WORTH_A_MENU = 5;
  const distinct = (field) => [...new Set(field.options)];
  const offered = (field, labels, choose, more) => labels.map((label) => ({ field, label, choose: () => choose(label), ...more }));

  /** A button for each distinct option. The one under the pointer or the focus is explained, and shown on the board. */
  function choices(field, explain, pick) {
    const buttons = distinct(field).map((label) => {
      const [point, leave] = [() => explain(field, label), () => explain(field, null)];
      return h(
        "button.option", { type: "button", value: label, onclick: () => pick(label), onmouseenter: point, onfocus: point, onmouseleave: leave, onblur: leave },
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

  function one(field, { explain, changed, alone }) {
    if (!alone && field.options.length > WORTH_A_MENU) return menu(field, { explain, changed });
    let value;
    const choose = (label) => (set(label), changed());
    const { buttons, node } = choices(field, explain, choose);

    function set(label) {
      value = label;
      if (!alone) for (const button of buttons) button.ariaPressed = button.value === label;
    }
    set(field.default);
    return { node, get: () => value, set, offers: () => offered(field, field.options, choose) };
  }

  function menu(field, { explain, changed }) {
    const option = (label) => h("option", { value: label, selected: label === field.default }, label, field.notes[label] && ` (${field.notes[label]})`);
    const point = () => explain(field, node.value);
    const unchosen = field.default == null && h("option", { value: "" }, "Choose…");
    const listeners = { onchange: () => (changed(), point()), onfocus: point, onblur: () => explain(field, null) };
    const node = h("select", { "aria-label": field.title, ...listeners }, unchosen, field.options.map(option));
    const set = (label) => (node.value = label);
    return { node, get: () => node.value || null, set, offers: () => offered(field, field.options, (label) => (set(label), changed())) };
  }

  function several(field, { explain, changed }) {
    let picked;
    const tray = h("div.tray");
    const count = (labels, label) => labels.filter((other) => other === label).length;
    const spent = (label) => picked.length >= field.at_most || (!field.repeats && count(picked, label) >= count(field.options, label));
    const add = (label) => spent(label) || (set([...picked, label]), changed());
    const takeBack = (index) => (set(picked.toSpliced(index, 1)), changed());
    const { buttons, node } = choices(field, explain, add);

    // A disabled button would drop the focus.
    function set(labels) {
      picked = labels;
      for (const button of buttons) button.ariaDisabled = spent(button.value);
      const bounds = field.at_least === field.at_most ? field.at_most : `${field.at_least} to ${field.at_most}`;
      const chip = (label, index) =>
        h("button.chip", { type: "button", title: "Take back", onclick: () => takeBack(index) }, field.ordered && `${index + 1}. `, label, " ×");
      const focused = tray.contains(document.activeElement);
      fill(tray, h("span.muted", `Choose ${bounds}${field.ordered ? ", in order" : ""}:`), picked.map(chip));
      if (focused) (tray.querySelector(".chip") ?? buttons[0]).focus();
    }
    const offers = () => [
      ...offered(field, distinct(field).filter((label) => !spent(label)), add),
      ...offered(field, [...new Set(picked)].filter(spent), (label) => takeBack(picked.lastIndexOf(label)), { undoes: true }),
    ];
    set(field.default ?? []);
    return { node, tray, get: () => picked, set, offers };
  }

  /** A slider for each option, at its default. Only those that were moved are stated. */
  function chances(field, { changed }) {
    const node = h("div.chances");
    let stated;

    function row(label) {
      const percent = Math.round(100 * (stated[label] ?? field.default[label]));
      const shown = h("output", `${percent}%`);
      const move = ({ target }) => ((stated[label] = target.value / 100), fill(shown, `${target.value}%`), changed());
      return h("label", h("span", label), h("input", { type: "range", min: 0, max: 100, value: percent, oninput: move }), shown);
    }
    const set = (values) => ((stated = values), fill(node, field.options.map(row)));
    set({});
    return { node, get: () => stated, set };
  }

  function text(field, { changed }) {
    const node = h("textarea", { maxlength: field.max_length, rows: 2, "aria-label": field.title, oninput: changed }, field.default);
    return { node, get: () => node.value, set: (words) => (node.value = words) };
  }

  return { one, several, chances, text };
})();
