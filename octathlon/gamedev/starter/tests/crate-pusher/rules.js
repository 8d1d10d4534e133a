// game-spec.md as a model (see ../follower.js).
const LEVELS = [
  ['#######', '#     #', '# @$ .#', '#     #', '#######'],
  ['#######', '#     #', '#@$$ .#', '#    .#', '#######'],
  ['#######', '#.   ##', '# $   #', '# #$@.#', '#     #', '#######'],
];
const STEPS = { left: [-1, 0], right: [1, 0], up: [0, -1], down: [0, 1] };

function begin({ level = 1, map = LEVELS[level - 1] }) {
  const cells = (signs) => map.flatMap((row, y) => [...row].flatMap((sign, x) => (signs.includes(sign) ? [[x, y]] : [])));
  return { phase: 'playing', level, map, player: cells('@')[0], crates: cells('$*'), past: [] };
}

function act(state, { direction }) {
  const { map, player, crates } = state;
  const [ahead, beyond] = [1, 2].map((far) => player.map((at, axis) => at + far * STEPS[direction][axis]));
  const sign = ([x, y]) => map[y][x];
  const crateAt = ([x, y]) => crates.find((crate) => crate[0] === x && crate[1] === y);
  if (state.phase !== 'playing' || sign(ahead) === '#' || (crateAt(ahead) && (sign(beyond) === '#' || crateAt(beyond)))) return;
  state.past.push({ player, crates });
  Object.assign(state, { player: ahead, crates: crates.map((crate) => (crate === crateAt(ahead) ? beyond : crate)) });
  if (state.crates.every((crate) => '.*'.includes(sign(crate)))) state.phase = 'solved';
}

function key(state, code) {
  if (code.startsWith('Arrow')) act(state, { direction: code.slice(5).toLowerCase() });
  if (code === 'KeyZ' && state.phase === 'playing') Object.assign(state, state.past.pop());
  if (code === 'KeyR' && state.phase !== 'menu') Object.assign(state, begin(state));
  if (code === 'Enter' && state.phase === 'solved') Object.assign(state, begin({ level: (state.level % LEVELS.length) + 1 }));
}

const view = ({ phase, level, past, player, crates }) => ({ phase, level, moves: past.length, player, crates });

// The shortest list of directions that solves a level.
function solution(level) {
  const queue = [[begin({ level }), []]];
  const seen = new Set();
  for (const [from, path] of queue) {
    if (from.phase === 'solved') return path;
    for (const direction of Object.keys(STEPS)) {
      const state = { ...from, past: [] };
      act(state, { direction });
      const name = `${state.player} ${state.crates}`;
      if (!seen.has(name)) queue.push([state, [...path, direction]]);
      seen.add(name);
    }
  }
}

module.exports = { rules: { begin, act, key, view, unordered: ['crates'] }, LEVELS, STEPS, solution };
