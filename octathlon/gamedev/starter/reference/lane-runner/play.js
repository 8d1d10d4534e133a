// Seeded use of the test interface, by which `validate --mutants` tells whether a mutant behaves like the reference.
function play(pick, first) {
  if (!first) return __gameTest.input({ type: 'step', ticks: 1 + pick(pick([4, 30])) });
  const distance = pick([0, pick(300), 290]);
  const thing = () => ({ kind: pick(['coin', 'hurdle', 'hurdle', 'wall']), lane: pick(3) - 1, distance: distance + 1 + pick(15) });
  return __gameTest.loadScenario({ distance, lane: pick(3) - 1, things: Array.from({ length: pick(10) }, thing) });
}
