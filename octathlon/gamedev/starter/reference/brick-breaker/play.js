// Seeded use of the test interface, by which `validate --mutants` tells whether a mutant behaves like the reference.
function play(pick, first) {
  if (!first) return __gameTest.input({ type: 'step', ticks: 1 + pick(pick([4, 40])) });
  const bricks = Array.from({ length: 40 }, (_, brick) => brick).filter(() => pick(3));
  const ball = { x: pick(641), y: pick(481), vx: pick(13) - 6, vy: pick(13) - 6, served: true };
  return __gameTest.loadScenario({ lives: 1 + pick(3), paddle: { x: 48 + pick(545) }, bricks: pick(5) ? bricks : [pick(40)], ball });
}
