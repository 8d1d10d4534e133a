const { checksFor, expect, range, seeded, settings, steps, HALF_A_SECOND } = require('../kit.js');
const { distance: apart, unlike } = require('../pictures.js');
const { rules, player } = require('./rules.js');

const { check, launch, clock, pause } = checksFor(rules);
const { load, press, step, frames, until, watch } = steps;
const [LEFT, RIGHT] = ['ArrowLeft', 'ArrowRight'];
const [KINDS, LANES] = [['coin', 'hurdle', 'wall'], [-1, 0, 1]];
const thing = (kind, lane, distance) => ({ kind, lane, distance });
const EMPTY = { things: [] };
const FINISH = { distance: 298, coins: 17, things: [] };
const CRASH = { distance: 41.5, coins: 5, lane: 1, things: [thing('wall', 1, 42.75), thing('coin', 1, 44)] };
const ticks = (count) => range(1, count).flatMap(() => step(1));
const SPECK = 0.0001; // The least share of the canvas that counts as something drawn.

function expectLawful(things) {
  const places = things.map(({ lane, distance }) => `${lane} ${distance}`);
  for (const [n, { kind, lane, distance }] of things.entries()) {
    const lawful = KINDS.includes(kind) && LANES.includes(lane) && distance % 4 === 0 && distance >= 20 && distance <= 296;
    expect(lawful && places.indexOf(places[n]) === n, `the course may not hold this ${kind} in lane ${lane} at ${distance}`);
  }
  for (const [kind, lane] of KINDS.flatMap((kind) => LANES.map((lane) => [kind, lane]))) {
    const count = things.filter((one) => one.kind === kind && one.lane === lane).length;
    expect(count >= 3, `lane ${lane} of the course holds ${count} of the kind ${kind}; expected at least 3`);
  }
  expect(things.some(({ distance }) => distance <= 28), 'the course holds nothing up to 28');
  expect(player(things)({ tick: 0, lane: 0, jump: 36 }), 'the course cannot be won');
}

// Where `a` differs from each of `others`, which must be somewhere and not all over.
function patch(what, a, others, least = SPECK) {
  const found = unlike(a, others);
  expect(found.share >= least, `the picture does not show ${what}`);
  expect(found.share < 0.5, `most of the canvas changes with ${what}`);
  return found;
}

// Where the things are, a picture of the run that Start began must be nearer to a copy of it than to an empty track.
function expectCourse(picture, copy, empty, distance) {
  const course = unlike(copy, [empty]);
  const drawn = apart(picture, copy, course) <= apart(picture, empty, course);
  expect(drawn, `the course is not drawn at ${distance}, in the run that Start begins`);
  return course;
}

const suite = [
  launch(CRASH),

  check('p1-status', 'The page shows the distance, the coins and how the run ended', async (game) => {
    const shown = () => game.displays({ distance: Math.floor(game.state.distance), coins: game.state.coins });
    const messages = new Set();
    for (const end of [FINISH, CRASH]) {
      await game.plays(load(end));
      await shown();
      await game.plays(step(10));
      messages.add(await shown());
    }
    expect(messages.size === 2, '#message says the same after a win and a loss');
    await game.plays(load({ things: [thing('coin', 0, 2), thing('wall', -1, 14), thing('hurdle', 0, 18), thing('coin', 1, 12)] }), step(27));
    await shown();
    for (const selector of ['#distance', '#coins']) await game.legible(selector);
  }),

  check('p1-lanes', 'The arrows change lane, and the edges hold', async (game) => {
    await game.plays(load(EMPTY), press(LEFT, LEFT), step(1), press(RIGHT, RIGHT, RIGHT));
    await game.sweeps(steps.hold(LEFT, step(20)), press('ArrowUp', 'ArrowDown', 'Enter', 'KeyA'), step(2), press('Space'), step(5), press(LEFT));
  }),

  check('p1-jump', 'Space jumps, once, and the runner lands', async (game) => {
    await game.plays(load(EMPTY), step(3), press('Space'), ticks(40));
    await game.sweeps(...[1, 18, 35, 36].map((wait) => [...load(EMPTY), ...press('Space'), ...step(wait), ...press('Space'), ...ticks(3)]));
  }),

  check('p1-things', 'A coin is collected, a hurdle can be jumped, and a wall only dodged', async (game) => {
    const pick = seeded(1);
    for (const kind of KINDS) {
      await game.sweeps(...LANES.flatMap((lane) => LANES.map((its) => [...load({ lane, things: [thing(kind, its, 0.75)] }), ...ticks(4)])));
      await game.sweeps(...range(1, 37).map((wait) => [...load({ things: [thing(kind, 0, wait / 4)] }), ...press('Space'), ...step(wait + 1)]));
      await game.sweeps(load({ things: [thing(kind, 1, 1)] }), step(4), press(RIGHT), step(2));
    }
    await game.sweeps(...range(1, 20).map(() => [
      ...load({ coins: pick(9), things: range(1, 12).map((n) => thing(pick(['coin', 'coin', ...KINDS]), pick(LANES), 2 * n - pick(4) / 4)) }),
      ...range(1, 12).flatMap(() => [...press(pick([LEFT, RIGHT, 'Space'])), ...step(1 + pick(12))]),
    ]));
  }),

  check('p1-endings', 'Play stops at a win or a loss, and R starts afresh', async (game) => {
    for (const end of [FINISH, CRASH, { distance: 299, things: [thing('wall', 0, 300)] }, { distance: 77, coins: 2, lane: -1, things: [] }]) {
      await game.sweeps(load(end), ticks(10), press(LEFT, 'Space', 'Enter'), step(5), press(RIGHT));
      await game.plays(press('KeyR'), step(2));
      expectLawful(game.state.things);
    }
  }),

  clock(EMPTY),

  check('p1-win', 'The course that Start begins obeys its rules, and can be run to a win with the keys, and the next one lost', async (game) => {
    await game.reload();
    await game.start();
    expectLawful(game.state.things);
    const choose = player(game.state.things);
    const glimpse = () => game.plays(frames(3, { drawn: true })).then(() => game.picture());
    let late;
    for (let move; game.state.phase === 'playing' && (move = choose(game.state));) {
      await game.plays(press(...move.codes));
      if (!late && game.state.tick > 720 && move.next > game.state.tick + 8) {
        late = { before: await glimpse(), picture: await glimpse(), state: structuredClone(game.state), time: await game.time() };
      } else await game.runsTo(move.next);
    }
    expect(game.state.phase === 'won', `a perfect player did not win: the run ended at ${game.state.distance}`);
    await game.displays({ distance: 300, coins: game.state.coins });
    await game.plays(press('KeyR'), until(1200));
    expect(game.state.phase === 'lost', 'a run with no input is not lost');
    if (late) {
      const { distance, lane, things } = late.state;
      // Each copy is pictured as long after loading as the run was, so that idle animation is the same in all three.
      async function copy(ahead) {
        await game.reload();
        const wait = Math.round(0.06 * (late.time - (await game.time()))) - 32;
        await game.plays(frames(Math.floor(wait / 2), { rate: 30 }), load({ distance, lane, things: ahead }), frames(32 + (wait % 2), { drawn: true }));
        return game.picture();
      }
      const course = expectCourse(late.picture, await copy(things), await copy([]), distance);
      expect(course.share < 10 * SPECK || apart(late.before, late.picture, course) > 0, `the picture stands still at ${distance}`);
    }
  }),

  check('p1-runner', 'The runner is drawn with WebGL, in its lane and at its height', async (game) => {
    const { idle, shot } = await game.camera(watch(40));
    const webgl = `__l2.webglContextCount && ['webgl', 'webgl2'].some((kind) => document.querySelector('canvas').getContext(kind))`;
    expect(await game.page(webgl), 'the canvas is not drawn with WebGL');
    const [left, right] = [await shot('Start', press(LEFT), watch(40)), await shot('Start', press(RIGHT), watch(40))];
    const [a, b, c] = [[left, idle, right], [idle, left, right], [right, idle, left]].map(([one, ...others], n) => patch(`the runner in lane ${n - 1}`, one, others).x);
    expect(a < b - 0.02 && b < c - 0.02, 'the runner is not drawn further left in lane -1, and further right in lane 1');
    const jumped = async (ago) => patch('a jump', await shot('Start', watch(40 - ago), press('Space'), watch(ago)), [idle]).y;
    expect((await jumped(18)) < (await jumped(4)), 'the runner is not drawn higher at the top of a jump than at its start');
  }),

  check('p1-track', 'What lies ahead is drawn in its lane, and grows as it nears', async (game) => {
    const { idle, shot } = await game.camera(watch(56));
    const { tick, distance, things } = game.state;
    // The runner keeps out of the thing's lane, so as not to hide it. A near thing has come nearer by `step`.
    const near = (ahead, wait = []) => shot({ things: ahead }, step(tick), HALF_A_SECOND, wait);
    const aside = (ahead, wait = []) => shot({ lane: 1, things: ahead }, HALF_A_SECOND, wait);
    const empty = { near: await near([]), aside: await aside([]) };
    // A spinning coin may be edge-on, so a thing that is hard to see gets a second look.
    async function look(view, one, what, least = SPECK) {
      const [picture, plain] = [await view([one]), empty[view.name]];
      if (unlike(picture, [plain]).share >= least) return { picture, found: patch(what, picture, [plain], least) };
      return { picture, found: patch(what, await view([one], watch(11)), [await view([], watch(11))], least) };
    }
    const pictures = [];
    for (const kind of KINDS) {
      const right = await look(near, thing(kind, 1, distance + 6), `a ${kind} 6 ahead in lane 1`);
      const middle = await look(aside, thing(kind, 0, 6), `a ${kind} 6 ahead in lane 0`);
      const left = await look(aside, thing(kind, -1, 20), `a ${kind} 20 ahead in lane -1`, SPECK / 4);
      const [far, centred, close] = [0.5 - left.found.x, Math.abs(middle.found.x - 0.5), right.found.x - 0.5];
      expect(far > 0 && centred < close / 2, `a ${kind} is not drawn in its lane`);
      const grows = far < close && (kind === 'coin' || right.found.share > 1.3 * left.found.share);
      expect(grows, `a ${kind} does not grow and move outwards as it nears`);
      for (const [n, other] of pictures.entries()) expect(unlike(right.picture, [other]).share >= SPECK, `a ${kind} looks like a ${KINDS[n]}`);
      pictures.push(right.picture);
    }
    expectCourse(idle, await near(things), empty.near, distance);
  }),

  pause(EMPTY, [FINISH, CRASH]),

  check('p2-swipe', 'A drag changes lane', async (game) => {
    await game.plays(load(EMPTY), HALF_A_SECOND);
    const [x, y] = (await game.point(0.5, 0.7)).map(Math.round);
    for (const reach of [39, 40, 100, -39, -150, -40]) {
      for (const [type, dx, buttons] of [['mousePressed', 0, 1], ['mouseMoved', reach, 1], ['mouseReleased', reach, 0]]) {
        await game.browser.cdp.send('Input.dispatchMouseEvent', { type, x: x + dx, y, button: 'left', buttons, clickCount: 1 });
      }
      await game.follows(`a drag of ${reach} pixels`, (state) => Math.abs(reach) >= 40 && rules.key(state, reach < 0 ? LEFT : RIGHT));
    }
  }),
];

module.exports = { suite, ...settings };
