const tabletop = require('../kit.js');
const { expect } = require('../player.js');

const SQUARES = Array.from({ length: 100 }, (_, at) => 'abcdefghij'[at % 10] + (1 + Math.floor(at / 10)));
const rankText = (piece) => parseInt(piece, 10) || piece[0];
const centre = ({ x, y, width, height }) => [x + width / 2, y + height / 2];

function layout(elements) {
  const boxes = new Map(elements.map(({ ui, box }) => [ui, box]));
  const [[left, bottom], [right, top]] = ['a1', 'j10'].map((square) => centre(boxes.get(`square ${square}`)));
  const [across, up] = [(right - left) / 9, (top - bottom) / 9];
  SQUARES.forEach((square, at) => {
    const box = boxes.get(`square ${square}`);
    const [x, y] = centre(box);
    const inPlace = Math.abs(x - left - (at % 10) * across) < Math.abs(across) / 3 && Math.abs(y - bottom - Math.floor(at / 10) * up) < Math.abs(up) / 3;
    expect(inPlace, `\`square ${square}\` is out of its place in the grid`);
    const [pieceX, pieceY] = centre(boxes.get(`piece ${square}`) ?? box);
    expect(Math.abs(pieceX - x) < box.width / 2 && Math.abs(pieceY - y) < box.height / 2, `\`piece ${square}\` is not in its square`);
  });
}

async function looks(page, { seat, square, positions }) {
  const pictures = [];
  let box;
  await page.hover(null);
  for (const position of positions) {
    box = (await page.last(['loadScenario', position, seat], ['screen'])).find(({ ui }) => ui === `square ${square}`)?.box;
    expect(box, `there is no \`square ${square}\``);
    pictures.push(await page.picture());
  }
  expect((await page.last(['difference', box, 24, ...pictures])) >= 6, `seat ${seat} cannot tell this from the look of the piece on ${square}`);
}

module.exports = tabletop({
  oracle: 'stratego',
  topics: {
    'p1-setting-up': 'Setting up',
    'p1-moving': 'Moving',
    'p1-scouts': 'Scouts',
    'p1-fights': 'Fighting',
    'p1-two-squares': 'The two-squares rule',
    'p1-endings': 'The end of the game',
  },
  tactics: {
    'p1-short-raids': 'The computer gets past two guards to the Flag',
    'p1-blind-raids': 'The computer takes the Flag among hidden pieces',
    'p1-long-raids': 'The computer takes the Flag in five or six moves',
  },
  words: ['square', 'piece', 'lost'],
  elements: (view) => [
    ...SQUARES.map((square) => [`square ${square}`]),
    ...view.pieces.flatMap((pieces) => Object.entries(pieces).map(([square, piece]) => [`piece ${square}`, rankText(piece)])),
    ...view.lost.flatMap((ranks, seat) => ranks.map((rank) => [`lost ${seat} ${rank}`, rankText(rank)])),
  ],
  layout,
  lists: [],
  clicks: (move) => (move === 'Ready' ? [['choice Ready']] : move.split('-').map((square) => [`square ${square}`])),
  secretive: (view, seat) => Object.entries(view.pieces[1 - seat]).filter(([, piece]) => piece[0] === '?').map(([square]) => `square ${square}`),
  wholeDeal: (view) => [8, 40].includes(Object.keys(view.pieces[0]).length),
  checks: [['p1-looks', "A piece's look shows its side and what is known of it", looks]],
});
