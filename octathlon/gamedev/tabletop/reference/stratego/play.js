// Seeded play, by which `validate --mutants` tells whether a mutant behaves like the reference. It uses no case of the checks.
function play(pick, first) {
  if (first) {
    if (!pick(8)) return __gameTest.loadScenario(deal(pick(1000), pick(['classic', 'barrage'])), pick(2));
    const [pieces, row, file] = [[{}, {}], pick(7), pick(7)];
    const squares = new Set(Array.from({ length: 9 }, () => 'abcdefghij'[file + pick(4)] + (1 + row + pick(4))).filter((square) => !/^[cdgh][56]/.test(square)));
    for (const square of squares) pieces[pick(2)][square] = pick(['1', '2', '2*', '3', '3!', '4', '9*', '10', '10!', 'B', 'F']);
    return __gameTest.loadScenario({ placing: null, plies: pick([10, 11, 10, 11, 1996]), quiet: pick([0, 0, 0, 196]), pieces, lost: [['5'], []] }, pick(2));
  }
  const click = (ui) => document.querySelector(`[data-ui="${ui}"]`)?.click();
  return Array.from({ length: 3 }, () => {
    const options = __gameTest.getSnapshot()?.decision?.options.toSorted() ?? [];
    const back = __gameTest.getHistory().at(-2)?.split('-').reverse().join('-');
    const move = [back, 'Ready'].find((wish) => options.includes(wish) && pick(4)) ?? pick(options) ?? '';
    if (pick(8)) return [__gameTest.input(pick(9) ? move : back), __gameTest.getSnapshot(pick(2))];
    return move.split('-').forEach((square) => click(move === 'Ready' ? 'choice Ready' : `square ${square}`));
  });
}
