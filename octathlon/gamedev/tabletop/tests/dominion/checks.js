const tabletop = require('../kit.js');
const { expect, selecting } = require('../player.js');

const FROM_SUPPLY = ['buy', 'gain'];
const FROM_HAND = ['action', 'remodel', 'mine', 'moneylender', 'throne_room', 'artisan', 'bureaucrat'];
// Something that any account of a card must mention, in whatever words. A basic card may go by its name alone.
const GISTS = {
  Cellar: /discard/i, Chapel: /trash/i, Moat: /attack/i, Harbinger: /discard/i, Merchant: /silver/i, Vassal: /discard|play/i,
  Village: /\+ ?2/, Workshop: /gain/i, Bureaucrat: /silver/i, Gardens: /10|ten/i, Militia: /discard/i, Moneylender: /copper/i,
  Poacher: /empty/i, Remodel: /trash/i, Smithy: /3|three/i, 'Throne Room': /twice|two|again|2/i, Bandit: /gold/i,
  'Council Room': /4|four/i, Festival: /2|two/i, Laboratory: /2|two/i, Library: /7|seven/i, Market: /\+ ?\$?1|one/i, Mine: /trash|upgrade/i,
  Sentry: /trash/i, Witch: /curse/i, Artisan: /gain/i,
};

function clicks(move, { decision: { kind } }) {
  if (Array.isArray(move)) return selecting(move.map((option) => option.replace(/^\w+/, 'hand')));
  const [, card] = /^\w+ ([A-Z].*)/.exec(move) ?? [];
  const place = card && ((FROM_SUPPLY.includes(kind) && 'supply') || (FROM_HAND.includes(kind) && 'hand'));
  return [[place ? `${place} ${card}` : `choice ${move}`]];
}

async function cardTexts(page, { position, costs }) {
  await page.hover(null);
  const { lines } = await page.last(['loadScenario', position, position.turn.seat], ['reading']);
  for (const [card, cost] of Object.entries(costs)) {
    const tells = (text) => new RegExp(`(?<!\\d)${cost}(?!\\d)`).test(text) && (GISTS[card]?.test(text) ?? true);
    const words = await page.last(['wordsOn', `supply ${card}`]);
    if (tells(words)) continue;
    await page.hover(`supply ${card}`);
    const tooltip = (await page.last(['wait', 1], ['reading'])).lines.filter((line) => !lines.includes(line));
    expect(tells(`${words} ${tooltip.join(' ')}`), `neither the pile of ${card} nor a tooltip gives its cost and what it does`);
  }
}

module.exports = tabletop({
  oracle: 'dominion',
  topics: {
    'p1-turns': 'The phases of a turn',
    'p1-endings': 'The end of the game',
    'p1-bonuses': 'Bonuses, Merchant and Poacher',
    'p1-hand-cards': 'Cards that discard or trash from the hand',
    'p1-gaining': 'Cards that gain',
    'p1-deck-cards': 'Harbinger, Vassal, Library and Sentry',
    'p1-attacks': 'Attacks and Moat',
    'p1-throne-room': 'Throne Room',
  },
  tactics: {
    'p1-last-buys': 'The computer finds the buys that win',
    'p1-last-actions': 'The computer finds the Actions that win',
    'p1-best-chances': 'The computer takes its best chance with unknown draws',
  },
  words: ['supply', 'left', 'hand', 'played', 'actions', 'buys', 'coins', 'points', 'hand-size', 'deck-size', 'discard-size'],
  elements: (view, viewer) => [
    ...Object.entries(view.supply).flatMap(([card, left]) => [[`supply ${card}`, card], [`left ${card}`, left]]),
    ...view.players[viewer].hand.map((card) => [`hand ${card}`, card]),
    ...['actions', 'buys', 'coins'].map((name) => [name, view.turn[name]]),
    ...view.players.flatMap((player, seat) => [
      ...player.inPlay.map((card) => [`played ${card}`, card]),
      [`points ${seat}`, player.points],
      ...['hand', 'deck', 'discard'].map((place) => [`${place}-size ${seat}`, player[place].length]),
    ]),
  ],
  lists: ['cellar', 'chapel', 'discard'],
  clicks,
  secretive: (view, seat, index) => `${['discard', 'hand', 'deck'][Math.floor(index / 3) % 3]}-size ${(seat + 1) % view.players.length}`,
  wholeDeal: (view) => Object.keys(view.supply).length === 17 && [2, 3, 4].includes(view.players.length),
  checks: [['p2-card-texts', 'Each card tells its cost and what it does', cardTexts]],
});
