// Seeded use of the test interface, by which `validate --mutants` tells whether a mutant behaves like the reference.
function play(pick, first) {
  if (!first) return __gameTest.input({ type: 'move', direction: pick(['left', 'right', 'right', 'up', 'down']) });
  const row = () => `#${Array.from({ length: 4 }, () => pick([...'       $.*#'])).join('')}#`;
  const map = ['######', row(), pick(['#@$. #', '#@$ .#']), row(), '######'];
  return __gameTest.loadScenario({ level: 1 + pick(3), ...(pick(2) ? { map } : {}) });
}
