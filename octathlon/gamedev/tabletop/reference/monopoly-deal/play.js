// Seeded play, by which `validate --mutants` tells whether a mutant behaves like the reference. It uses no case of the checks.
const [LISTS, CLICKED] = [['pay', 'discard'], '[data-ui^="hand "], [data-ui^=loose], [data-ui^=choice], [data-ui=confirm]'];

function play(pick, first) {
  if (first) {
    const position = deal(pick(1000), 2 + pick(3));
    const cards = position.deck.splice(pick([0, 3, 20]));
    for (const card of cards.filter((name) => CARDS[name].property && pick(4))) arrange(pick(position.players), pick(CARDS[card].colours), [card]);
    if (!pick(8)) for (const player of position.players) player.hand = [];
    return __gameTest.loadScenario(position, pick(2));
  }
  return Array.from({ length: 6 }, () => {
    const { kind, options = [] } = __gameTest.getSnapshot()?.decision ?? {};
    const sorted = options.toSorted();
    if (!pick(16)) return pick([...document.querySelectorAll(CLICKED)])?.click();
    const move = LISTS.includes(kind) ? sorted.filter(() => !pick(2)).slice(0, pick(7)) : pick(sorted.filter((option) => !/^(Bank|End|Move)/.test(option) || !pick(4)));
    return [__gameTest.input(move ?? sorted[0]), __gameTest.getSnapshot(pick(2))];
  });
}
