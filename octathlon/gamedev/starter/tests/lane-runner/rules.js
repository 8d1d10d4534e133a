// game-spec.md as a model (see ../follower.js), and a player of it. `jump` counts a jump's ticks, and is 36 on the ground.
const LANDED = 36;
const heightAt = (jump) => 1.5 * (1 - (jump / 18 - 1) ** 2);
const stops = ({ kind }, jump) => kind === 'wall' || (kind === 'hurdle' && heightAt(jump) <= 0.6);

function begin(position, seen) {
  const course = Array.isArray(seen?.things) ? seen.things.map((thing) => ({ kind: thing?.kind, lane: thing?.lane, distance: thing?.distance })) : [];
  return { phase: 'playing', tick: 0, distance: 0, lane: 0, jump: LANDED, coins: 0, things: course, ...position };
}

function key(state, code, seen) {
  if (code === 'KeyR' && state.phase !== 'menu') Object.assign(state, begin({}, seen));
  if (code === 'KeyP') state.phase = { playing: 'paused', paused: 'playing' }[state.phase] ?? state.phase;
  if (state.phase !== 'playing') return;
  state.lane = Math.max(-1, Math.min(1, state.lane + (code === 'ArrowRight') - (code === 'ArrowLeft')));
  if (code === 'Space' && state.jump === LANDED) state.jump = 0;
}

function tick(state) {
  if (state.phase !== 'playing') return;
  Object.assign(state, { tick: state.tick + 1, distance: state.distance + 0.25, jump: Math.min(LANDED, state.jump + 1) });
  const met = state.things.filter(({ lane, distance }) => lane === state.lane && distance <= state.distance);
  state.things = state.things.filter(({ distance }) => distance > state.distance);
  state.coins += met.filter(({ kind }) => kind === 'coin').length;
  if (met.some((thing) => stops(thing, state.jump))) state.phase = 'lost';
  else if (state.distance >= 300) state.phase = 'won';
}

function view({ jump, things, ...shown }) {
  return { ...shown, height: heightAt(jump), ...(shown.phase === 'menu' ? {} : { things }) };
}

// For a course that obeys its rules: a function of the state that gives the keys to press now and the tick at which to
// ask again, or nothing if the run can no longer be won.
function player(things) {
  const options = (lane, jump) => [-1, 0, 1].flatMap((to) => (jump === LANDED ? [[to, LANDED], [to, 0]] : [[to, jump]]));
  const known = new Map();
  // How many ticks may pass with no key pressed, and the run still be won; -1 if it cannot be.
  function slack(tick, lane, jump) {
    if (tick >= 1200) return 2000;
    const name = (tick * 3 + lane + 1) * 37 + jump;
    if (!known.has(name)) known.set(name, onward(tick, lane, jump) || options(lane, jump).some((option) => onward(tick, ...option)) - 1);
    return known.get(name);
  }
  function onward(tick, lane, jump) {
    const next = Math.min(LANDED, jump + 1);
    const hit = (tick + 1) % 16 === 0 && things.some((thing) => thing.distance * 4 === tick + 1 && thing.lane === lane && stops(thing, next));
    return hit ? 0 : 1 + slack(tick + 1, lane, next);
  }
  return ({ tick, lane, jump }) => {
    if (slack(tick, lane, jump) < 0) return null;
    const [to, jumping] = [[lane, jump], ...options(lane, jump)].reduce((a, b) => (onward(tick, ...b) > onward(tick, ...a) ? b : a));
    const arrows = Array(Math.abs(to - lane)).fill(to < lane ? 'ArrowLeft' : 'ArrowRight');
    // It asks again a little before it must, since a frame may hold more than one tick.
    return { codes: [...arrows, ...(jumping === jump ? [] : ['Space'])], next: tick + Math.max(1, onward(tick, to, jumping) - 3) };
  };
}

module.exports = { rules: { begin, key, tick, view, unordered: ['things'] }, player };
