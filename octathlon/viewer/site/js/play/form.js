"use strict";
// A decision as a form, and on the board. The server has the last word on what is legal.

const Form = (() => {
  const { h, fill } = Dom;

  /** What was filled in outlasts a reload, and the server. Only the latest form's is kept. */
  function draftOf(key) {
    const saved = key && Stored.inThisTab.get("draft");
    return {
      answer: saved && saved.key === key ? saved.answer : {},
      save: (answer) => key && Stored.inThisTab.set("draft", { key, answer }),
    };
  }

  /** `send` takes the answer, and rejects with the reason if it is not legal. A `board` must show its drawing already. */
  function create({ question, fields, key }, send, board) {
    const [help, refusal, draft] = [h("p.help"), h("p.warning", { role: "alert" }), draftOf(key)];
    const alone = fields.length === 1;
    const atOnce = alone && fields[0].kind === "one";
    const listeners = { alone, explain, changed: () => (atOnce ? submit() : (draft.save(answer()), fill(refusal), showChoices())) };
    const arranging = board && Arranging.create(board, fields, listeners);
    const inputs = new Map(fields.map((field) => [field, arranging?.inputs.get(field) ?? Fields[field.kind](field, listeners)]));
    const answer = () => Object.fromEntries([...inputs].map(([{ name }, input]) => [name, input.get()]).filter(([, value]) => value != null));
    for (const [{ name }, input] of inputs) if (Object.hasOwn(draft.answer, name)) input.set(draft.answer[name]);
    const offers = () => [...inputs.values()].flatMap((input) => input.offers?.() ?? []);
    const picking = board && !arranging ? Picking.create(board, offers, (offer) => explain(offer?.field, offer?.label)) : null;

    /** Help stays when the pointer moves on, so that it can be scrolled. */
    function explain(field, label) {
      if (label) fill(help, field.help[label]);
      board?.point(label && { [field.name]: label });
    }

    function showChoices() {
      picking?.refresh();
      const chosen = [...inputs].filter(([field, input]) => input.offers && input.get() !== field.default);
      if (!atOnce) board?.point(Object.fromEntries(chosen.map(([{ name }, input]) => [name, input.get()])), "chosen");
    }

    async function submit(event) {
      event?.preventDefault();
      if (node.inert) return;
      const problem = [...inputs.values()].map((input) => input.problem?.()).find(Boolean);
      if (problem) return fill(refusal, problem);
      const [focused, sent] = [document.activeElement, send(answer())];
      node.inert = true;
      try {
        await sent;
        draft.save({});
      } catch (error) {
        fill(refusal, error.message);
        node.inert = false;
        focused.focus();
      }
    }

    const compact = fields.filter(({ kind }) => kind === "text").length > 2 ? "select, textarea" : "select";
    const fieldset = ([field, input]) =>
      input.node && h(`fieldset.${input.node.matches?.(compact) ? "inline" : ""}`, !alone && h("legend", field.title), field.about && h("p.caption", field.about), input.node, !alone && input.tray);
    const labelled = new Map(fields.flatMap((field) => Object.entries(field.help ?? {}).map(([label, words]) => [words, label])));
    const texts = [...labelled].map(([words, label]) => [h("b", label), " · ", words]);
    const node = h(
      "form.move", { onsubmit: submit },
      h("p.asked", { tabindex: -1 }, arranging ? "Put the pieces in place." : question),
      picking && h("p.caption", "Choose on the board, or here."),
      arranging?.node,
      [...inputs].map(fieldset),
      arranging && h("details.more", h("summary", "The question, as a model gets it"), h("p.caption", question)),
      texts.length > 0 && h("details.more", h("summary", "Help on every option"), Dom.notes(texts)),
      h("div.closing", alone && inputs.get(fields[0]).tray, refusal, texts.length > 0 && fill(help, h("span.muted", "Point at an option for help.")), !atOnce && h("button.primary", "Confirm")),
    );
    showChoices();
    return node;
  }

  return { create };
})();
