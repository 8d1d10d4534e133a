// Drives a page as a person and as a test would, and compares what it gives with what the oracle expects.
const inPage = require('./in-page.js');

const WINDOW = { width: 1280, height: 713 };
const MENU = ['start', 'hot-seat'];

class Unmet extends Error {}

function expect(holds, otherwise) {
  if (!holds) throw new Unmet(otherwise);
}

const show = (value) => (JSON.stringify(value) ?? 'missing').slice(0, 160);
const strings = (value) => Array.isArray(value) && value.every((item) => typeof item === 'string');
const firstWord = (ui) => ui.split(' ')[0];

// The items of `list` that `other` does not match one for one.
function beyond(list, other) {
  const counts = new Map();
  for (const item of other) counts.set(item, (counts.get(item) ?? 0) + 1);
  return list.filter((item) => counts.set(item, (counts.get(item) ?? 0) - 1).get(item) < 0);
}

function listDifference(got, wanted) {
  const parts = [['lacks', beyond(wanted, got)], ['should not have', beyond(got, wanted)]];
  return parts.filter(([, items]) => items.length).map(([verb, items]) => `${verb} ${show(items)}`).join(' and ');
}

// The first way in which `got` is not `wanted`. Lists of strings may be in any order, except a deck.
function difference(got, wanted, path) {
  if (strings(got) && strings(wanted) && !path.endsWith('.deck')) return listDifference(got, wanted) && `${path} ${listDifference(got, wanted)}`;
  const alike = got && wanted && typeof got === 'object' && typeof wanted === 'object' && Array.isArray(got) === Array.isArray(wanted);
  if (!alike) return got === wanted ? '' : `${path} is ${show(got)}; expected ${show(wanted)}`;
  for (const key of Object.keys({ ...wanted, ...got })) {
    const found = difference(got[key], wanted[key], `${path}.${key}`);
    if (found) return found;
  }
  return '';
}

function same(got, wanted, when, path = 'snapshot') {
  const found = difference(got, wanted, path);
  expect(!found, `${when}, ${found}`);
}

function textHolds(text, wanted) {
  const plain = (words) => words.toLowerCase().replace(/[\s\u00ad\u200b]/g, '').replace(/\u2019/g, "'");
  if (typeof wanted === 'string') return plain(text).includes(plain(wanted));
  const numbers = text.replace(/[\u2212\u2013]/g, '-').match(/(?<!\w)-\d+|\d+/g) ?? [];
  return numbers.length === 1 && Number(numbers[0]) === wanted;
}

function player(browser, url, game) {
  async function ask(...calls) {
    const answer = await browser.eval(`(${inPage})()(JSON.parse(${JSON.stringify(JSON.stringify(calls))}))`);
    expect(typeof answer === 'string', 'the page left its address, or broke the checks in it');
    const results = JSON.parse(answer);
    expect(!results.threw, results.threw);
    return results;
  }
  const last = async (...calls) => (await ask(...calls)).at(-1);
  const wantedFor = (view, seat) => view.winners?.map((winner) => [`winner ${winner}`, `Seat ${winner}`]) ?? game.elements(view, seat);

  async function picture() {
    await ask(['paint']);
    return (await browser.cdp.send('Page.captureScreenshot', { optimizeForSpeed: true })).data;
  }

  async function legible(wanted, when) {
    const drawn = await picture();
    await ask(['erase', wanted]);
    const fault = await last(['erase', []], ['illegible', wanted, drawn, await picture()]);
    expect(!fault, `${when}, ${fault}`);
  }

  // A target is the names that its element may have, and which copy it is.
  async function click([names, copy = 0], { read = false, ifThere = false } = {}) {
    const point = await last(['locate', [names].flat(), copy]);
    expect(point || ifThere, `there is no \`${[names].flat()[0]}\` to click`);
    if (point && read) await legible([[names, null]], 'before a click on it');
    if (point) await browser.mouseClick(...point);
    return Boolean(point);
  }

  return {
    ask, last, picture, legible, click, wantedFor,
    // The calls that load a case and make its first `count` moves.
    reach: ({ position, moves }, seat, count) => [['loadScenario', position, seat], ...moves.slice(0, count).map((move) => ['input', move])],
    open: (query) => browser.goto(`${url}?${query}`),
    async clickMove(move, view, { read = false } = {}) {
      for (const target of game.clicks(move, view)) await click(target, { read: read && /^(choice |confirm$)/.test(target[0]) });
    },
    async hover(names) {
      await browser.mouseMove(...((names && (await last(['locate', [names].flat(), 0]))) ?? [0, 0]));
    },
    // `screen` must hold just the elements that `seat` should see of `view`. A loaded game has no menu either.
    shows(screen, view, seat, when, { loaded = true } = {}) {
      expect(view?.winners !== undefined, `${when}, the snapshot is ${show(view)}`);
      const wanted = wantedFor(view, seat);
      const counted = view.winners ? ['winner'] : [...game.words, 'winner', 'ready', ...(loaded ? MENU : [])];
      const found = screen.filter(({ ui }) => counted.includes(firstWord(ui)));
      const wrong = listDifference(found.map(({ ui }) => ui), wanted.map(([ui]) => ui));
      expect(!wrong, `${when}, the screen of seat ${seat} ${wrong}`);
      const texts = new Map(wanted);
      for (const { ui, text } of found) {
        expect(texts.get(ui) === undefined || textHolds(text, texts.get(ui)), `${when}, \`${ui}\` reads ${show(text)}; expected ${show(texts.get(ui))}`);
      }
      if (!view.winners) game.layout?.(found);
      return found;
    },
    fits(elements, when) {
      for (const { ui, box: { x, y, width, height } } of elements) {
        expect(x > -2 && y > -2 && x + width < WINDOW.width + 2 && y + height < WINDOW.height + 2, `${when}, \`${ui}\` is not wholly in the window`);
      }
    },
    hidesGame(screen, when) {
      const shown = screen.find(({ ui }) => game.words.includes(firstWord(ui)));
      expect(!shown, `${when}, \`${shown?.ui}\` is displayed`);
    },
  };
}

// The clicks on several cards, among which there may be copies, and then on `confirm`.
const selecting = (cards) => [...cards.map((names, at) => [names, cards.slice(0, at).filter((other) => `${other}` === `${names}`).length]), ['confirm']];

module.exports = { MENU, Unmet, beyond, expect, player, same, selecting, show };
