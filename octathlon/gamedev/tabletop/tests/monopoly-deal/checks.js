const tabletop = require('../kit.js');
const { selecting } = require('../player.js');

const inColour = (seat, colour, card) => ['loose', 'full'].map((word) => `${word} ${seat} ${colour} ${card}`);

// A card as a move names it, with its colour in brackets unless it is in the bank.
function onTable(seat, named) {
  const [, card, colour] = /^(.*?)(?: \[(.*)\])?$/.exec(named);
  return colour ? inColour(seat, colour, card) : [`bank ${seat} ${card}`];
}

function clicks(move, { decision: { seat, kind } }) {
  if (Array.isArray(move)) return selecting(move.map((option) => (kind === 'pay' ? onTable(seat, option.replace('Pay ', '')) : option.replace('Discard', 'hand'))));
  const choice = [`choice ${move}`];
  const [, deal, target, taken, given] = /^Play (Sly Deal|Forced Deal) on Seat (\d) taking (.*?\])(?: for (.*))?$/.exec(move) ?? [];
  if (deal) return [[`hand ${deal}`], [onTable(target, taken)], ...(given ? [[onTable(seat, given)]] : [])];
  const [, wild, colour] = /^Move (.*) from (.*) to /.exec(move) ?? [];
  if (wild) return [[inColour(seat, colour, wild)], choice];
  const [, card] = /^(?:Play|Lay|Bank|Build) (.*?)(?: (?:in|on|as) .*)?$/.exec(move) ?? [];
  return card && move !== 'Play Just Say No' ? [[`hand ${card}`], choice] : [choice];
}

const setElements = (seat) => ([colour, sets]) => [
  [`rent ${seat} ${colour}`, Math.max(...sets.map(({ rent }) => rent))],
  ...sets.flatMap(({ cards, buildings, full }) => [...cards, ...buildings].map((card) => [`${full ? 'full' : 'loose'} ${seat} ${colour} ${card}`, card])),
];

module.exports = tabletop({
  oracle: 'monopoly_deal',
  topics: {
    'p1-turns': 'Drawing, banking and discarding',
    'p1-sets': 'Sets and wilds',
    'p1-buildings': 'Houses and Hotels',
    'p1-rent': 'Rent',
    'p1-demands': 'Demands and Just Say No',
    'p1-payments': 'Payments',
    'p1-deals': 'Sly Deal, Forced Deal and Deal Breaker',
    'p1-endings': 'The end of the game',
  },
  tactics: {
    'p1-winning-deals': 'The computer wins by a Forced Deal',
    'p1-winning-debts': 'The computer wins by a debt, however it is paid',
    'p1-winning-despite-no': 'The computer wins in spite of a Just Say No',
  },
  words: ['hand', 'bank', 'full', 'loose', 'rent', 'hand-size', 'deck-size', 'plays', 'amount'],
  elements: (view, viewer) => [
    ...view.players[viewer].hand.map((card) => [`hand ${card}`, card]),
    ...view.players.flatMap(({ hand, bank, sets }, seat) => [
      [`hand-size ${seat}`, hand.length],
      ...bank.map((card) => [`bank ${seat} ${card}`, card]),
      ...Object.entries(sets).flatMap(setElements(seat)),
    ]),
    ['deck-size', view.deck.length],
    ['plays', view.turn.plays],
    ...(view.demand?.amount ? [['amount', view.demand.amount]] : []),
  ],
  lists: ['pay', 'discard'],
  clicks,
  secretive: (view, seat, index) => (index % 2 ? 'deck-size' : `hand-size ${(seat + 1) % view.players.length}`),
  wholeDeal: (view) => [2, 3, 4, 5].some((seats) => view.players.length === seats && view.deck.length === 104 - 5 * seats),
  checks: [],
});
