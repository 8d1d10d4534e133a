// Plays steps in the page and in a model of the rules, and compares the two after each.
//
// A task's `rules` are: begin(position, seen), which gives a state; key(state, code); tick(state, keysHeld);
// act(state, action); and view(state), which is what the snapshot should hold. `seen` is the page's snapshot, for what
// the task leaves open. The lists that `rules.unordered` names may come in any order.
const { inspect } = require('util');

class Unmet extends Error {}

function expect(holds, otherwise) {
  if (!holds) throw new Unmet(otherwise);
}

const show = (value) => inspect(value, { breakLength: Infinity, compact: true, maxArrayLength: 8, depth: 4 });

const steps = {
  load: (position) => [['load', position]],
  down: (code) => [['keydown', code]],
  up: (code) => [['keyup', code]],
  press: (...codes) => codes.flatMap((code) => [['keydown', code], ['keyup', code]]),
  act: (action) => [['input', action]],
  step: (ticks) => [['input', { type: 'step', ticks }]],
  hold: (code, ...during) => [['keydown', code], ...during.flat(), ['keyup', code]],
  frames: (count, options = {}) => [['frames', count, options]],
  // Lets the game's own clock run to that tick.
  until: (tick) => [['until', tick]],
};

// Runs in the page. `everyFrame` turns true, for good, if drawing only the last of some frames leaves a stale picture.
async function perform(list, everyFrame) {
  const call = (method, ...args) => __clock.settled(__gameTest[method](...args));
  const key = (type) => (code) => document.body.dispatchEvent(new KeyboardEvent(type, { code, bubbles: true, cancelable: true }));
  const kinds = {
    look() {},
    load: (position) => call('loadScenario', position),
    input: (action) => call('input', action),
    keydown: key('keydown'),
    keyup: key('keyup'),
    async frames(count, { drawn = false, rate }) {
      if (await __clock.frames(count, { rate, drawn: drawn && (everyFrame || drawn) })) everyFrame = true;
    },
    async until(goal) {
      for (let tries = 0; tries < 60; tries++) {
        const { tick, phase } = await call('getSnapshot');
        if (!(tick < goal && phase === 'playing')) return;
        await __clock.frames(Math.max(1, Math.floor(0.9 * (goal - tick)) - 1), { rate: goal - tick > 2 ? 60 : 144, drawn: false });
      }
    },
  };
  const seen = [];
  for (const [kind, ...args] of list) {
    await kinds[kind](...args);
    seen.push(JSON.stringify(await call('getSnapshot')));
  }
  return { seen: `[${seen}]`, everyFrame };
}

// The path, the value found and the value wanted, at the first place where `got` falls short of `want`.
function mismatch(want, got, unordered, path = '') {
  const whole = [path, got, want];
  if (typeof want === 'number') return typeof got === 'number' && Math.abs(got - want) < 1e-6 ? null : whole;
  if (want === null || typeof want !== 'object') return got === want ? null : whole;
  if (Array.isArray(want)) {
    if (!Array.isArray(got) || got.length !== want.length) return whole;
    const there = (item, n) => !mismatch(item, got[n], []) || (unordered.includes(path) && got.some((other) => !mismatch(item, other, [])));
    return want.every(there) ? null : whole;
  }
  for (const [key, value] of Object.entries(want)) {
    const found = mismatch(value, got?.[key], unordered, path ? `${path}.${key}` : key);
    if (found) return found;
  }
  return null;
}

const describe = ([kind, value]) => ({
  load: `loadScenario(${show(value)})`,
  input: value?.type === 'step' ? `step ${value.ticks}` : `input(${show(value)})`,
  keydown: value,
  frames: `${value} frames`,
  until: `tick ${value}`,
})[kind];

class Follower {
  constructor(browser, rules) {
    Object.assign(this, { browser, rules, keys: new Set(), everyFrame: false });
  }

  async page(source) {
    const value = await this.browser.eval(`(async () => { try { return await (${source}); } catch (error) { return { __l2_err__: String(error) }; } })()`);
    expect(!value?.__l2_err__, `the page threw ${value?.__l2_err__}`);
    return value;
  }

  async snapshot() {
    return (await this.#perform([['look']]))[0];
  }

  // Plays steps, with real keys.
  async plays(...groups) {
    let batch = [];
    for (const step of groups.flat()) {
      if (step[0].startsWith('key')) {
        await this.#follow(batch.splice(0));
        await this.browser[step[0] === 'keydown' ? 'keyDown' : 'keyUp'](step[1]);
        batch = [{ step, sent: ['look'] }];
      } else batch.push({ step, sent: step });
    }
    await this.#follow(batch);
  }

  // Plays steps with synthetic keys, which is fast enough for thousands.
  sweeps(...groups) {
    return this.#follow(groups.flat().map((step) => ({ step, sent: step })));
  }

  // After something that is not a step, such as a click. `change` does the same to the model.
  async follows(what, change = () => {}) {
    const seen = await this.snapshot();
    this.story.push(what);
    change(this.state, seen);
    this.#compare(seen);
  }

  // A game that the page's own clock runs has begun, or its menu has opened.
  async begins(what, phase) {
    const seen = await this.snapshot();
    [this.state, this.held, this.story] = [{ ...this.rules.begin({}, seen), phase }, false, [what]];
    this.#compare(seen);
  }

  async #perform(list) {
    const { seen, everyFrame } = await this.page(`(${perform})(${JSON.stringify(list)}, ${this.everyFrame})`);
    this.everyFrame = everyFrame;
    return JSON.parse(seen);
  }

  async #follow(batch) {
    const snapshots = batch.length ? await this.#perform(batch.map(({ sent }) => sent)) : [];
    batch.forEach(({ step }, n) => {
      this.#apply(step, snapshots[n]);
      this.story.push(describe(step));
      this.#compare(snapshots[n]);
    });
  }

  #apply([kind, value], seen) {
    const { rules, state, keys } = this;
    const tick = (count) => { for (let n = 0; n < Math.min(count, 1e5); n++) rules.tick(state, keys); };
    if (kind === 'load') [this.state, this.held, this.story] = [rules.begin(structuredClone(value), seen), true, []];
    else if (kind === 'keyup') keys.delete(value);
    else if (kind === 'keydown') {
      keys.add(value);
      rules.key(state, value, seen);
    } else if (kind === 'input') value.type === 'step' ? tick(value.ticks) : rules.act(state, value);
    else if (!this.held) tick(seen?.tick - state.tick);
  }

  #compare(seen) {
    const found = mismatch(this.rules.view(this.state), seen, this.rules.unordered);
    if (!found) return;
    const [first, ...rest] = this.story.filter(Boolean);
    const story = [first, ...(rest.length > 6 ? ['...'] : []), ...rest.slice(-6)].join(', ');
    throw new Unmet(`after ${story}: ${found[0]} is ${show(found[1])}; expected ${show(found[2])}`);
  }
}

module.exports = { Follower, Unmet, expect, show, steps };
