// What the starter suites share. Time is simulated, so the machine's load cannot change a verdict.
const { Follower, Unmet, expect, show, steps } = require('./follower.js');
const { screenshot, unlike } = require('./pictures.js');

const { load, press, step, frames } = steps;
const METHODS = ['reset', 'loadScenario', 'input', 'getSnapshot'];
const KEYS = ['ArrowLeft', 'ArrowRight', 'ArrowUp', 'ArrowDown', 'Space', 'Enter', 'KeyR', 'KeyZ', 'KeyP', 'KeyA'];
const WORDS = { won: 'win', lost: 'over', paused: 'paused', solved: 'solved' };
const watch = (count) => frames(count, { drawn: 'last' });
const HALF_A_SECOND = watch(31);
const A_LONG_WAIT = [...HALF_A_SECOND, ...frames(450, { rate: 30 })];
const range = (from, to) => Array.from({ length: to - from + 1 }, (_, n) => from + n);

// A function that gives a whole number below its argument, or one of a list.
const seeded = (seed) => function pick(from) {
  seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
  return Array.isArray(from) ? from[pick(from.length)] : Math.floor((seed / 2 ** 32) * from);
};

// Runs in the page. Of a canvas, the box is that of its picture.
function inspect(selector) {
  const element = document.querySelector(selector);
  if (!element?.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return null;
  let { x, y, width, height } = element.getBoundingClientRect();
  if (selector === 'canvas') {
    const style = getComputedStyle(element);
    const edge = (side) => (parseFloat(style[`border${side}Width`]) + parseFloat(style[`padding${side}`])) * (width / element.offsetWidth);
    [x, y, width, height] = [x + edge('Left'), y + edge('Top'), width - edge('Left') - edge('Right'), height - edge('Top') - edge('Bottom')];
  }
  const inWindow = x > -1 && y > -1 && x + width < innerWidth + 1 && y + height < innerHeight + 1;
  return width >= 1 && height >= 1 ? { x, y, width, height, inWindow, scroll: [scrollX, scrollY], text: element.innerText } : null;
}

class Game extends Follower {
  // The words that #message keeps for the ends and pauses of this task.
  get anyWord() {
    return this.rules.tick ? /\b(win|over|paused)\b/ : /\bsolved\b/;
  }

  async reload() {
    await this.browser.goto(await this.page('location.href'));
    await this.opens();
  }

  async opens() {
    await this.page('__clock.paint().then(() => __clock.frames(2))');
    const missing = await this.page(`${JSON.stringify(METHODS)}.filter((name) => typeof window.__gameTest?.[name] !== 'function')`);
    expect(!missing.length, `window.__gameTest lacks ${missing.join(', ')}`);
    await this.begins('loading', 'menu');
  }

  async reset() {
    await this.page('__clock.settled(__gameTest.reset())');
    await this.begins('reset', 'menu');
  }

  time() {
    return this.page('performance.now()');
  }

  find(selector) {
    return this.page(`__clock.paint().then(() => (${inspect})('${selector}'))`);
  }

  async box(selector) {
    const found = await this.find(selector);
    expect(found, `no ${selector} is visible in the phase ${this.state.phase}`);
    expect(found.inWindow, `${selector} is not wholly within the window`);
    return found;
  }

  // The point at these fractions of the canvas.
  async point(across, down) {
    const { x, y, width, height } = await this.box('canvas');
    return [x + across * width, y + down * height];
  }

  async start() {
    await this.plays(HALF_A_SECOND);
    const { x, y, width, height } = await this.box('#start');
    await this.browser.mouseClick(x + width / 2, y + height / 2);
    // While the button has the focus, Space and Enter would click it. A browser takes that away once it is hidden.
    await this.page('document.activeElement.blur()');
    await this.begins('a click on Start', 'playing');
    this.startedAt = await this.time();
  }

  // Lets the game that Start began run to the tick `goal`, at the right speed.
  async runsTo(goal) {
    await this.plays(steps.until(goal));
    const { phase, tick } = this.state;
    const seconds = ((await this.time()) - this.startedAt) / 1000;
    const onTime = tick >= goal && Math.abs(tick - 60 * seconds) <= 3 * seconds + 4;
    expect(phase !== 'playing' || onTime, `${tick} ticks were played in the ${seconds.toFixed(1)} seconds since Start`);
  }

  async picture() {
    return screenshot(this.browser, await this.box('canvas'));
  }

  // A function that plays steps from the menu and gives the picture. The steps of runs that are compared must last
  // equally long. Each run gets a newly loaded page, so that idle animation is the same in all, unless there is none.
  async camera(idle) {
    const run = async (fresh, begin, ...groups) => {
      const { everyFrame } = this;
      await (fresh ? this.reload() : this.reset());
      if (begin === 'Start') await this.start();
      else await this.plays(load(begin));
      await this.sweeps(...groups);
      return everyFrame === this.everyFrame ? this.picture() : run(fresh, begin, ...groups);
    };
    const first = await run(true, 'Start', idle);
    const still = first.bytes.equals((await run(false, 'Start', idle)).bytes);
    return { idle: first, shot: (begin, ...groups) => run(!still, begin, ...groups) };
  }

  // The picture must depend on the element.
  async legible(selector) {
    const box = await this.box(selector);
    const shown = await screenshot(this.browser, box);
    const element = `document.querySelector('${selector}')`;
    await this.page(`void (window.__hiding = ${element}.animate({ opacity: [0, 0] }, { fill: 'forwards' }))`);
    const hidden = await screenshot(this.browser, box);
    await this.page('__hiding.cancel()');
    expect(unlike(shown, [hidden]).points.length >= 8, `${selector} cannot be seen in the phase ${this.state.phase}`);
  }

  // Half a second on, each of `numbers` must be in the element of that id, and the message must suit the phase.
  // Gives the message.
  async displays(numbers) {
    await this.plays(HALF_A_SECOND);
    const { phase } = this.state;
    for (const [id, number] of Object.entries(numbers)) {
      const { text } = await this.box(`#${id}`);
      const found = (text.replace(/(?<=\d),(?=\d{3})/g, '').match(/\d+/g) ?? []).map(Number);
      expect(found.includes(number) && found.length <= 4, `#${id} says ${show(text)}; expected ${number}`);
    }
    const message = (phase === 'playing' ? await this.find('#message') : await this.box('#message'))?.text.toLowerCase() ?? '';
    const wrong = { playing: this.anyWord, won: /\bgame over\b/, lost: /\byou win\b/ }[phase];
    expect(message.includes(WORDS[phase] ?? '') && !wrong?.test(message), `#message says ${show(message)} in the phase ${phase}`);
    if (phase !== 'playing') await this.legible('#message');
    return message;
  }
}

// Makes the checks of the task that has these rules. Each check starts in the menu.
function checksFor(rules) {
  const check = (id, name, play) => ({
    id, name, level: id.slice(0, 2).toUpperCase(), timeoutMs: 600000,
    async run({ browser, shared }) {
      const uncaught = () => browser.exceptions.map((error) => `uncaught: ${(error.description || error.text).split('\n')[0]}`)[0];
      try {
        const game = new Game(browser, rules);
        await (shared.lastAutoReset.mode === 'same-page' ? game.reset() : game.opens());
        await play(game);
        expect(!uncaught(), uncaught());
        return { status: 'PASS' };
      } catch (error) {
        if (error instanceof Unmet) return { status: 'FAIL', detail: uncaught() ?? error.message };
        throw error;
      }
    },
  });

  const launch = (position) => check('p0-launch', 'The page opens on a menu, Start begins play, and reset goes back', async (game) => {
    await game.sweeps(press(...KEYS), HALF_A_SECOND);
    const message = (await game.find('#message'))?.text.toLowerCase() ?? '';
    expect(!game.anyWord.test(message), `#message says ${show(message)} in the menu`);
    await game.start();
    await game.plays(HALF_A_SECOND);
    expect(!(await game.find('#start')), '#start is still visible during play');
    const { width, height } = await game.box('canvas');
    expect(width >= 300 && height >= 200, `the canvas covers only ${Math.round(width)} by ${Math.round(height)} pixels`);
    await game.plays(load(position));
    await game.reset();
    await game.start();
  });

  const clock = (position) => check('p1-clock', 'The game runs at 60 ticks a second on any screen, unless it is held', async (game) => {
    await game.plays(step(5), frames(120));
    await game.start();
    for (const rate of [60, 30, 144]) {
      await game.plays(frames(rate, { rate }));
      const { tick } = game.state;
      expect(Math.abs(tick - 60) <= 4, `${tick} ticks were played in a second of ${rate} frames`);
      await game.plays(press('KeyR'));
    }
    for (const _ of range(1, 20)) {
      const { tick } = game.state;
      await game.plays(frames(3));
      expect(Math.abs(game.state.tick - tick - 3) <= 2, `${game.state.tick - tick} ticks were played in a twentieth of a second`);
    }
    await game.plays(load(position), frames(30), step(3), press('KeyR'), frames(30), step(2));
    await game.reset();
    await game.start();
    await game.plays(frames(30));
    expect(Math.abs(game.state.tick - 30) <= 3, `${game.state.tick} ticks were played in half a second, after reset and Start`);
  });

  // `ends` are positions in which the game ends within ten ticks.
  const pause = (position, ends) => check('p2-pause', 'P pauses and resumes, and nothing moves meanwhile', async (game) => {
    await game.plays(load(position), step(2), press('KeyP'));
    await game.sweeps(step(3), press('Space'), steps.hold('ArrowLeft', step(3)), press('ArrowRight', 'ArrowRight'));
    await game.displays({});
    await game.plays(press('KeyP'), step(3));
    await game.displays({});
    await game.sweeps(press('KeyP', 'KeyR'), step(1), ...ends.map((end) => [...load(end), ...step(10), ...press('KeyP')]));
    await game.reset();
    await game.start();
    await game.sweeps(press('KeyP'), frames(120), press('KeyP'), frames(30));
    expect(Math.abs(game.state.tick - 30) <= 3, `${game.state.tick} ticks were played in the half second after a pause`);
  });

  return { check, launch, clock, pause };
}

const settings = { timing: { loadMs: 60000, settleMs: 0, commandMs: 120000 }, page: { simulatedClock: true, reused: true } };

module.exports = { checksFor, expect, range, seeded, settings, steps: { ...steps, watch }, A_LONG_WAIT, HALF_A_SECOND };
