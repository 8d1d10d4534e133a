"use strict";
// Play, pause, scrub and the keys. A game with a clock runs at its own speed.

const Playback = (() => {
  const { h, s } = Dom;
  const [STEP_MS, LONGEST_MS] = [700, 500];
  const SPEEDS = [0.5, 1, 2, 4, 16];
  const ICONS = { back: "M7 6v12M18 6l-8 6 8 6z", forward: "M17 6v12M6 6l8 6-8 6z", play: "M8 5l11 7-11 7z", pause: "M7 6h3v12H7zM14 6h3v12h-3z" };

  /** `show(step)` may take a while; `marks` lie along the slider, and `chart` below it; `signal` says that the page has been left. */
  function create(moments, show, { marks, chart }, signal) {
    const last = moments.length - 1;
    let [step, speed, run, tabbing] = [0, 1, null, false];
    const icon = (name) => s("svg", { viewBox: "0 0 24 24" }, s("path", { d: ICONS[name] }));
    const button = (spec, label, name, onclick) => h(spec, { "aria-label": label, title: label, onclick }, icon(name));
    const toggler = button("button.icon.primary", "Play", "play", toggle);
    const slider = h("input", { type: "range", min: 0, max: last, value: 0, "aria-label": "Step", oninput: () => jump(+slider.value) });
    const counted = (at) => `${moments[at].clock == null ? "" : `${Format.clock(moments[at].clock)} · `}${Format.number(at)} / ${Format.number(last)}`;
    const counter = h("span.counter", { style: { width: `${0.85 * counted(last).length + 1}ch` } }); // So that the slider keeps its length.

    function seek(wanted) {
      step = slider.value = Math.max(0, Math.min(last, wanted));
      slider.style.setProperty("--played", `${(100 * step) / (last || 1)}%`);
      counter.textContent = counted(step);
      return show(step);
    }

    function setRun(token) {
      run = token;
      Dom.fill(toggler, icon(run ? "pause" : "play"));
      toggler.title = toggler.ariaLabel = run ? "Pause" : "Play";
    }

    const pause = () => run && setRun(null);

    function jump(wanted) {
      pause();
      return seek(wanted);
    }

    function held(at) {
      const [now, next] = [moments[at].clock, moments[at + 1].clock];
      return (now == null ? STEP_MS : Math.min(LONGEST_MS, 1000 * (next - now))) / speed;
    }

    // Pictures that are already due are skipped, so a slow machine keeps the pace.
    async function toggle() {
      if (run) return setRun(null);
      const token = {};
      setRun(token);
      if (step === last) await seek(0);
      let since = performance.now();
      while (run === token && step < last && !signal.aborted) {
        let next = step;
        since = Math.max(since, performance.now() - 2 * STEP_MS / speed);
        while (next < last && since + held(next) <= performance.now()) since += held(next++);
        if (next > step) await seek(next);
        await new Promise(requestAnimationFrame);
      }
      if (run === token) setRun(null);
    }

    /** A control keeps its own keys only if it was reached with Tab. One that was clicked gives them up. */
    function onKey(event) {
      const { key, target, shiftKey } = event;
      tabbing ||= key === "Tab";
      const stride = shiftKey ? 10 : 1;
      const wanted = { ArrowLeft: step - stride, ArrowRight: step + stride, Home: 0, End: last }[key];
      if (event.altKey || event.ctrlKey || event.metaKey || (wanted === undefined && key !== " ")) return;
      if (tabbing && target.matches(key === " " ? "select, button, summary" : "select")) return;
      if (!tabbing) target.blur();
      event.preventDefault();
      key === " " ? toggle() : jump(wanted);
    }
    addEventListener("keydown", onKey, { signal });
    addEventListener("pointerdown", () => (tabbing = false), { signal });

    const node = h(
      "div.playback",
      h("div.stepping", button("button.icon", "Previous step", "back", () => jump(step - 1)), toggler, button("button.icon", "Next step", "forward", () => jump(step + 1))),
      h("div.track", slider, marks),
      h("div.pace", counter, h("select", { "aria-label": "Speed", onchange: (event) => (speed = +event.target.value) },
        SPEEDS.map((value) => h("option", { value, selected: value === speed }, `${value}×`)))),
      chart,
    );
    return { node, jump, pause };
  }

  return { create };
})();
