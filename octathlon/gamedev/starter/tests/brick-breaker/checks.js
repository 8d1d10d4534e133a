const { checksFor, expect, range, seeded, settings, steps, A_LONG_WAIT, HALF_A_SECOND } = require('../kit.js');
const { unlike } = require('../pictures.js');
const { rules, ALL, bestReturn, centre, movePaddle } = require('./rules.js');

const { check, launch, clock, pause } = checksFor(rules);
const { load, press, hold, step, until, watch } = steps;
const [LEFT, RIGHT] = ['ArrowLeft', 'ArrowRight'];
const flying = (x, y, vx, vy, more) => ({ ball: { x, y, vx, vy, served: true }, ...more });
const flies = (...position) => [...load(flying(...position)), ...step(1), ...step(1)];
const LAST_BRICK = flying(96, 160, 0, -5, { bricks: [31], score: 390 });
const LAST_LIFE = flying(40, 460, 0, 5, { lives: 1, score: 70 });

// A rectangle of the field, by its centre.
const area = (x, y, width, height) => [(x - width / 2) / 640, (y - height / 2) / 480, width / 640, height / 480];

function compare(a, b, what, { differ, same = [] }) {
  for (const [name, place] of differ) expect(unlike(a, [b], place).share > 0.5, `${name} looks the same ${what}`);
  for (const [name, place] of [...same, ['most of the canvas', undefined]]) {
    expect(unlike(a, [b], place).share < 0.5, `${name} looks different ${what}`);
  }
}

const paddleAt = (x) => [-32, 0, 32].map((dx) => [`the paddle's place at x = ${x}`, area(x + dx, 446, 30, 12)]);
const ballAt = ({ x, y }) => [`the ball's place at (${x}, ${y})`, area(x, y, 8, 8)];
const brickAt = (brick) => [`the place of brick ${brick}`, area(...centre(brick), 60, 18)];

const suite = [
  launch(LAST_LIFE),

  check('p1-status', 'The page shows the score, the lives and how the game ended', async (game) => {
    const shown = () => game.displays({ score: game.state.score, lives: game.state.lives });
    const messages = new Set();
    for (const end of [LAST_BRICK, LAST_LIFE]) {
      await game.plays(load(end));
      await shown();
      await game.plays(step(10));
      messages.add(await shown());
    }
    expect(messages.size === 2, '#message says the same after a win and a loss');
    await game.plays(load(flying(200, 300, 2, -5, { bricks: ALL.slice(0, 33), score: 70, lives: 2 })));
    await shown();
    for (const selector of ['#score', '#lives']) await game.legible(selector);
  }),

  check('p1-paddle', 'The arrows and the mouse move the paddle, within the field', async (game) => {
    await game.plays(load({}), hold(LEFT, step(10)), step(5), hold(RIGHT, step(100)), hold(LEFT, step(3), hold(RIGHT, step(4)), step(100)));
    await game.sweeps(load(flying(300, 300, 1, -1, { paddle: { x: 53 } })), hold(LEFT, step(1)), hold(RIGHT, step(2)), hold('KeyA', step(2)));
    await game.plays(load({}), HALF_A_SECOND);
    for (const x of [160, 500, 10, 630]) {
      await game.browser.mouseMove(...(await game.point(x / 640, 0.8)));
      await game.follows(`the mouse at x = ${x}`, (state, seen) => {
        movePaddle(state, x);
        if (Math.abs(seen.paddle.x - state.paddle.x) <= 3 && x === state.paddle.x) movePaddle(state, seen.paddle.x);
      });
      await game.plays(step(2));
    }
    await game.plays(load(LAST_LIFE), step(10));
    await game.browser.mouseMove(...(await game.point(0.2, 0.8)));
    await game.follows('a move of the mouse');
  }),

  check('p1-walls', 'Space serves, and the ball bounces off the three walls', async (game) => {
    await game.plays(load({ paddle: { x: 200 }, ball: { x: 200, y: 434, vx: 0, vy: 0, served: false } }), step(2), press('Space'), step(4));
    await game.sweeps(load(flying(300, 300, -3, 4)), press('Space'), step(1), load({}), press('Enter', 'ArrowUp', 'KeyA'));
    for (const sign of [1, -1]) {
      await game.sweeps(...range(0, 12).flatMap((n) => [flies(n, 300, -3 * sign, 2), flies(640 - n, 300, 4 * sign, -2), flies(300, n, 1, -5 * sign)]));
    }
    await game.sweeps(flies(7, 7, -4, -5), flies(633, 7, 4, -5));
  }),

  check('p1-returns', 'The paddle returns a falling ball that meets it, at an angle, and no other', async (game) => {
    await game.sweeps(...range(-58, 58).map((d) => flies(198 + d, 430, 2, 5, { paddle: { x: 200 } })));
    await game.sweeps(...range(428, 448).flatMap((y) => [flies(340, y, 0, 1), flies(340, y, 0, -1), flies(340, y, 1, 0)]));
    await game.sweeps(flies(20, 430, 0, 5), flies(620, 430, 0, 5), load(flying(380, 430, 0, 5)), hold(RIGHT, step(1)));
  }),

  check('p1-bricks', 'The ball breaks one brick that it touches, scores and bounces', async (game) => {
    await game.sweeps(...ALL.map((brick) => flies(centre(brick)[0], centre(brick)[1] + 20, 1, -5, { bricks: [brick, (brick + 5) % 40] })));
    const [x, y] = centre(14);
    const alone = { bricks: [14, 39], score: 380 };
    for (const side of [-1, 1]) {
      await game.sweeps(...range(37, 41).map((n) => flies(x + side * n, y, -side, 1, alone)));
      await game.sweeps(...range(14, 19).flatMap((n) => [flies(x, y + side * n, 2, -side, alone), flies(x + 39, y + side * n, -3, -side, alone)]));
    }
    await game.sweeps(...range(120, 136).map((n) => flies(n, 150, 0, -5)), flies(128, 80, 3, 2), flies(7, 148, -3, -5));
  }),

  check('p1-endings', 'A miss costs a life, play stops at a win or a loss, and R starts afresh', async (game) => {
    await game.sweeps(...range(483, 488).map((y) => flies(40, y, 1, 1, { paddle: { x: 400 }, score: 30, lives: 2 })), press('Space'), step(3));
    for (const end of [LAST_BRICK, LAST_LIFE, flying(96, 160, 0, -5, { bricks: [0, 31], lives: 2 })]) {
      await game.sweeps(load(end), step(10), press('Space', 'Enter'), hold(LEFT, step(5)));
      await game.plays(press('KeyR'), step(2));
    }
  }),

  clock(flying(300, 300, 2, -5)),

  check('p1-win', 'The game that Start begins can be played to a win with the keys, and the next one lost', async (game) => {
    const pick = seeded(1);
    await game.reload();
    await game.start();
    for (let returns = 0; returns < 200 && game.state.phase === 'playing'; returns++) {
      if (!game.state.ball.served) await game.plays(press('Space'));
      const { code, release, bounce } = bestReturn(game.state, pick);
      await game.plays(release > game.state.tick ? hold(code, until(release)) : []);
      await game.runsTo(bounce);
    }
    expect(game.state.phase === 'won', `a perfect player did not win: ${game.state.bricks.length} bricks were left`);
    await game.displays({ score: 400 });
    await game.plays(press('KeyR'), HALF_A_SECOND);
    await game.browser.mouseMove(...(await game.point(10 / 640, 0.8)));
    await game.follows('the mouse at x = 10', (state) => movePaddle(state, 10));
    for (let serves = 0; serves < 60 && game.state.phase === 'playing'; serves++) await game.plays(press('Space'), until(game.state.tick + 140));
    await game.displays({ score: game.state.score, lives: 0 });
  }),

  check('p1-picture', 'The paddle, the ball and each brick are drawn where they are', async (game) => {
    const { idle, shot } = await game.camera([...A_LONG_WAIT, ...watch(92)]);
    const moved = await shot('Start', A_LONG_WAIT, hold(LEFT, watch(25)), watch(67));
    const { x } = game.state.paddle;
    const same = [["the paddle's row at x = 520", area(520, 446, 96, 12)]];
    compare(idle, moved, 'after ArrowLeft as with no input', { differ: [...paddleAt(320), ...paddleAt(x), ballAt({ x, y: 434 })], same });
    // The ball is moving, so its picture may lag or lead a little.
    const served = await shot('Start', A_LONG_WAIT, press('Space'), watch(92));
    const { ball, bricks } = game.state;
    const nearBall = range(-15, 15).map((n) => ballAt({ x: ball.x + (n * ball.vx) / 5, y: ball.y + n }));
    const [likeliest] = nearBall.sort((a, b) => unlike(idle, [served], b[1]).share - unlike(idle, [served], a[1]).share);
    const broken = ALL.filter((brick) => !bricks.includes(brick)).map(brickAt);
    compare(idle, served, 'after Space as with no input', { differ: [likeliest, ...broken], same: bricks.slice(0, 10).map(brickAt) });

    const odd = (brick) => (brick + Math.floor(brick / 10)) % 2;
    const [here, there] = [flying(100, 300, 2, -5, { paddle: { x: 48 } }), flying(530, 200, -3, 5, { paddle: { x: 592 } })];
    const a = await shot({ ...here, bricks: ALL.filter(odd) }, HALF_A_SECOND);
    const b = await shot({ ...there, bricks: ALL.filter((brick) => !odd(brick)) }, HALF_A_SECOND);
    compare(a, b, 'with and without it', {
      differ: [...ALL.map(brickAt), ballAt(here.ball), ballAt(there.ball), ...paddleAt(48), ...paddleAt(592)],
      same: [['the middle of the field', area(320, 300, 200, 100)], ["the paddle's row at x = 320", area(320, 446, 96, 12)]],
    });
    const c = await shot({ ...here, bricks: ALL.filter((brick) => odd(brick) || brick >= 30) }, HALF_A_SECOND);
    compare(a, c, 'when only the lowest row of bricks differs', { differ: [], same: ALL.slice(0, 20).map(brickAt) });
  }),

  pause({}, [LAST_BRICK, LAST_LIFE]),
];

module.exports = { suite, ...settings };
