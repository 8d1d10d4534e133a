// Seeded play, by which `validate --mutants` tells whether a mutant behaves like the reference. It uses no case of the checks.
const [LISTS, CLICKED] = [['cellar', 'chapel', 'discard'], '[data-ui^="hand "], [data-ui^=supply], [data-ui^=choice], [data-ui=confirm]'];

function play(pick, first) {
  if (first) {
    const start = pick(17);
    const position = deal(pick(1000), 2 + pick(3), KINGDOM.slice(start, start + 10));
    const some = (count) => Array.from({ length: count }, () => pick(pick([BASIC, KINGDOM, KINGDOM])));
    for (const player of position.players) Object.assign(player, { hand: some(5), deck: some(pick(6)), discard: some(pick(6)), inPlay: [] });
    for (const card of Object.keys(position.supply)) if (!pick(8)) position.supply[card] = pick(2);
    position.players[0].hand.push(pick(KINGDOM.filter((card) => card !== 'Gardens')));
    return __gameTest.loadScenario({ ...position, turn: { ...position.turn, phase: 'action', actions: 3, coins: 0 } }, pick(2));
  }
  return Array.from({ length: 6 }, () => {
    const { kind, options = [] } = __gameTest.getSnapshot()?.decision ?? {};
    const sorted = options.toSorted();
    if (!pick(16)) return pick([...document.querySelectorAll(CLICKED)])?.click();
    const move = LISTS.includes(kind) ? sorted.filter(() => !pick(2)).slice(0, pick(7)) : pick(sorted.filter((option) => !/^(Bank|End|Move)/.test(option) || !pick(4)));
    return [__gameTest.input(move ?? sorted[0]), __gameTest.getSnapshot(pick(2))];
  });
}
