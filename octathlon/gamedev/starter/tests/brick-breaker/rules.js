// game-spec.md as a model (see ../follower.js), and a player of it.
const centre = (brick) => [64 * (brick % 10) + 32, 70 + 20 * Math.floor(brick / 10)];
const resting = (x) => ({ x, y: 434, vx: 0, vy: 0, served: false });
const ALL = Array.from({ length: 40 }, (_, brick) => brick);

function begin(position) {
  const paddle = position.paddle ?? { x: 320 };
  return { phase: 'playing', tick: 0, score: 0, lives: 3, bricks: ALL, paddle, ball: resting(paddle.x), ...position };
}

function movePaddle(state, x) {
  state.paddle.x = Math.max(48, Math.min(592, x));
  if (!state.ball.served) state.ball.x = state.paddle.x;
}

function key(state, code) {
  if (code === 'KeyR' && state.phase !== 'menu') Object.assign(state, begin({}));
  if (code === 'KeyP') state.phase = { playing: 'paused', paused: 'playing' }[state.phase] ?? state.phase;
  if (code === 'Space' && state.phase === 'playing' && !state.ball.served) Object.assign(state.ball, { vx: 2, vy: -5, served: true });
}

function tick(state, keys) {
  if (state.phase !== 'playing') return;
  const { ball, paddle } = state;
  state.tick += 1;
  movePaddle(state, paddle.x + 8 * (keys.has('ArrowRight') - keys.has('ArrowLeft')));
  const before = ball.y;
  ball.x += ball.vx;
  ball.y += ball.vy;
  if (ball.x < 6) ball.vx = Math.abs(ball.vx);
  if (ball.x > 634) ball.vx = -Math.abs(ball.vx);
  if (ball.y < 6) ball.vy = Math.abs(ball.vy);
  if (ball.vy > 0 && ball.y >= 434 && ball.y < 446 && Math.abs(ball.x - paddle.x) <= 54) {
    Object.assign(ball, { vx: Math.trunc((ball.x - paddle.x) / 8), vy: -ball.vy });
  }
  const touches = (brick) => Math.abs(ball.x - centre(brick)[0]) < 38 && Math.abs(ball.y - centre(brick)[1]) < 16;
  const broken = ball.y < 150 ? Math.min(...state.bricks.filter(touches)) : Infinity;
  if (broken < Infinity) {
    state.bricks = state.bricks.filter((brick) => brick !== broken);
    state.score += 10;
    ball[Math.abs(before - centre(broken)[1]) < 16 ? 'vx' : 'vy'] *= -1;
    if (!state.bricks.length) state.phase = 'won';
  }
  if (ball.y > 486) {
    state.ball = resting(paddle.x);
    if (!--state.lives) state.phase = 'lost';
  }
}

// Plays on, holding `code` for `ticks`, until the ball is about to reach the paddle's height or the game ends.
function flight(from, code, ticks) {
  const state = structuredClone(from);
  const [holding, idle] = [new Set([code]), new Set()];
  const arriving = () => state.ball.vy > 0 && state.ball.y + state.ball.vy >= 434;
  for (let n = 0; state.phase === 'playing' && state.ball.served && !arriving(); n++) tick(state, n < ticks ? holding : idle);
  return state;
}

// The key to hold, the tick until which to hold it, and the tick of the return, that break the most bricks after it.
function bestReturn(state, pick) {
  const { ball, tick: last } = flight(state, '', 0);
  const options = [];
  for (let moves = -68; moves <= 68; moves++) {
    const x = state.paddle.x + 8 * moves;
    if (x < 48 || x > 592 || Math.abs(ball.x + ball.vx - x) > 44 || state.tick + Math.abs(moves) > last) continue;
    const code = moves < 0 ? 'ArrowLeft' : 'ArrowRight';
    const returned = flight(state, code, Math.abs(moves));
    tick(returned, new Set());
    options.push({ code, release: state.tick + Math.abs(moves), left: flight(returned, '', 0).bricks.length });
  }
  const fewest = Math.min(...options.map(({ left }) => left));
  return { code: 'ArrowLeft', release: state.tick, ...pick(options.filter(({ left }) => left === fewest)), bounce: last + 1 };
}

module.exports = { rules: { begin, key, tick, view: (state) => state, unordered: ['bricks'] }, ALL, bestReturn, centre, movePaddle };
