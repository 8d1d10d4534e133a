// A suite of one check, which gives any game seeded input and sums up what it does. It knows nothing of a task's checks.
// The page comes with `__traced`: the keys to press, the pack's own `play`, and perhaps the trace to compare with.

// Runs in the page.
async function trace({ keys, play, expected }) {
  const [ROUNDS, DRAWN_ROUNDS, STEPS] = [240, 8, 14];
  let seed = 1;
  const pick = (from) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Array.isArray(from) ? from[pick(from.length)] : Math.floor((seed / 2 ** 32) * from);
  };
  const mix = (sum, value) => (Math.imul(sum, 31) + value) | 0;
  const digest = (text) => { let sum = 0; for (let at = 0; at < text.length; at++) sum = mix(sum, text.charCodeAt(at)); return sum; };
  const visible = (selector) => [...document.querySelectorAll(selector)].filter((element) => element.checkVisibility());
  const key = (type, code) => document.body.dispatchEvent(new KeyboardEvent(type, { code, bubbles: true }));
  const pen = new OffscreenCanvas(160, 120).getContext('2d', { willReadFrequently: true });
  let errors = 0;
  addEventListener('error', () => errors++);

  function mouse(target, reach) {
    const { x, y, width, height } = target?.getBoundingClientRect() ?? {};
    const [clientX, clientY] = [x + pick(width), y + pick(height)];
    for (const [type, dx] of reach === null ? [['move', 0]] : [['move', 0], ['down', 0], ['move', reach], ['up', reach], ['click', reach]]) {
      const facts = { clientX: clientX + dx, clientY, bubbles: true };
      if (type !== 'click') target?.dispatchEvent(new PointerEvent(`pointer${type}`, facts));
      target?.dispatchEvent(new MouseEvent(type === 'click' ? type : `mouse${type}`, facts));
    }
  }

  function picture() {
    pen.clearRect(0, 0, 160, 120);
    for (const canvas of visible('canvas')) if (canvas.width && canvas.height) pen.drawImage(canvas, 0, 0, 160, 120);
    return new Int32Array(pen.getImageData(0, 0, 160, 120).data.buffer).reduce(mix, 0);
  }

  const clickControl = () => mouse(pick(visible('button, [role=button], [onclick]')), 0);
  const press = (code) => [key('keydown', code), key('keyup', code)];
  const inputs = (drawn) => [
    ...Array(5).fill(() => press(pick(keys))),
    ...Array(2).fill(() => key('keydown', pick(keys))),
    () => keys.forEach((code) => key('keyup', code)),
    () => __clock.frames(1 + pick(drawn ? 3 : 30), { rate: pick([30, 60, 144]), drawn }),
    () => mouse(pick(visible('canvas')), pick([null, 0, pick(161) - 80])),
    clickControl,
  ];

  localStorage.clear();
  const rounds = [];
  let look = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const drawn = round >= ROUNDS - DRAWN_ROUNDS;
    const sums = { state: 0, errors: 0, text: 0, picture: 0 };
    const last = {};
    // What is shown counts as behaviour by when it changes. Its colours, shapes and words are only its look.
    const changes = (name, now) => {
      sums[name] = mix(sums[name], 1 + (now !== last[name]));
      look = mix(look, (last[name] = now));
    };
    for (let step = 0; step < STEPS; step++) {
      let result;
      try {
        if (step === 0) result = await __clock.settled(__gameTest.reset());
        else if (step === 1 && round % 8) clickControl();
        else if (play && round % 4 && (step === 2 || pick(2))) result = await __clock.settled(play(pick, step === 2));
        else await pick(inputs(drawn))();
        if (drawn || step < 2 || step % 4 === 1) {
          await __clock.frames(1, { drawn });
          const text = document.body.innerText;
          changes('text', digest(text));
          sums.text = mix(sums.text, digest(`${text.match(/\d+/g)} ${visible('button').length}`));
        }
        if (drawn) changes('picture', picture());
        sums.state = mix(sums.state, digest(JSON.stringify([result, await __clock.settled(__gameTest.getSnapshot())])));
      } catch {
        errors++;
      }
    }
    keys.forEach((code) => key('keyup', code));
    rounds.push({ ...sums, errors });
    const differs = expected && ['errors', 'state', 'text', 'picture'].find((name) => rounds[round][name] !== expected.rounds[round][name]);
    if (differs) return { differs };
  }
  return { rounds, look, differs: expected && look !== expected.look ? 'look' : null };
}

async function run({ browser }) {
  const found = await browser.eval(`__clock.frames(2).then(() => (${trace})(__traced))`);
  return found.__l2_err__ ? { status: 'FAIL', detail: found.__l2_err__ } : { status: 'PASS', ...found };
}

module.exports = {
  suite: [{ id: 'trace', level: 'P0', timeoutMs: 600000, run }],
  timing: { loadMs: 60000, settleMs: 0, commandMs: 600000 },
  page: { simulatedClock: true, reused: true },
};
