// The checks that the three games share. Their cases come from octathlon/gamedev/oracle.
// A check's score is the share of its rules in which every case is right, so a rare rule counts as much as a common one.
const { MENU, Unmet, beyond, expect, player, same, show } = require('./player.js');

const PICTURED_TWINS = 3;
const TACTICS_WEIGHT = 3; // The three such checks of a game then make about 30% of its score.
const after = (moves, count) => (count ? `after ${moves.slice(Math.max(0, count - 3), count).map(show).join(', ')} (move ${count})` : 'as loaded');

async function replay(page, one) {
  const [, ...results] = await page.ask(['loadScenario', one.position, one.seat], ['getSnapshot'], ...one.moves.flatMap((move) => [['input', move], ['getSnapshot']]));
  one.states.forEach((state, count) => {
    if (count) same(results[2 * count - 1], true, `for ${show(one.moves[count - 1])}`, 'the result of input');
    same(results[2 * count], state, after(one.moves, count));
  });
}

function sameHistory(history, moves, when) {
  const numbered = (list) => (Array.isArray(list) ? { ...list } : list);
  same(numbered(history), numbered(moves), when, 'getHistory()');
}

async function wholeGame(page, one) {
  await replay(page, one);
  sameHistory(await page.last(['getHistory']), one.moves, 'at the end');
}

async function launch(page, one, { game, first }) {
  const onMenu = async (when) => {
    const [screen, snapshot] = await page.ask(['screen'], ['getSnapshot']);
    same(snapshot, null, when);
    for (const name of MENU) expect(screen.some(({ ui }) => ui === name), `${when}, there is no \`${name}\``);
  };
  await page.open(one.query);
  await onMenu('on loading');
  if (first) await page.legible(MENU.map((name) => [name, null]), 'on the menu');
  await page.click(['start']);
  const [screen, snapshot] = await page.ask(['screen'], ['getSnapshot']);
  same(snapshot, one.states[0], `after Start at ?${one.query}`);
  page.shows(screen, one.views[0][0], 0, 'after Start', { loaded: false });
  await page.ask(['reset']);
  await onMenu('after reset');
  if (!first) return;
  await page.open('');
  await page.click(['start']);
  const [shown, view] = await page.ask(['screen'], ['getSnapshot', 0]);
  expect(view?.decision?.options?.length, 'with no settings in the address, Start deals no game');
  page.shows(shown, view, 0, 'after Start with no settings', { loaded: false });
  expect(game.wholeDeal(view), 'with no settings in the address, Start deals a game that the rules do not allow');
}

async function illegalMoves(page, one) {
  const calls = one.illegal.flatMap((moves, count) => [...(count ? [['input', one.moves[count - 1]]] : []), ...moves.map((move) => ['input', move]), ['getSnapshot']]);
  const [, ...results] = await page.ask(['loadScenario', one.position, one.seat], ...calls, ['getHistory']);
  one.illegal.forEach((moves, count) => {
    if (count) results.shift();
    for (const move of moves) same(results.shift(), false, after(one.moves, count), `the result of the illegal ${show(move)}`);
    same(results.shift(), one.states[count], `${after(one.moves, count)} and some illegal moves`);
  });
  sameHistory(results.shift(), one.moves, 'after legal and illegal moves');
}

async function views(page, one) {
  const looks = one.views[0].map((_, seat) => ['getSnapshot', seat]);
  const results = await page.ask(['loadScenario', one.position, one.seat], ...looks, ...one.moves.flatMap((move) => [['input', move], ...looks]));
  for (const [count, wanted] of one.views.entries()) {
    results.shift();
    wanted.forEach((view, seat) => same(results.shift(), view, after(one.moves, count), `getSnapshot(${seat})`));
  }
}

async function screen(page, one) {
  const { key, seat, moves } = one;
  const [before, , next] = (await page.ask(...page.reach(one, seat, key), ['screen'], ['input', moves[key]], ['screen'])).slice(-3);
  page.shows(before, one.views[key][seat], seat, after(moves, key));
  page.shows(next, one.views[key + 1][seat], seat, after(moves, key + 1));
}

async function legible(page, one) {
  const count = one.key + Boolean(one.states[one.key + 1].winners);
  const [view, when] = [one.views[count][one.seat], `for seat ${one.seat}`];
  await page.hover(null);
  page.fits(page.shows(await page.last(...page.reach(one, one.seat, count), ['screen']), view, one.seat, when), when);
  await page.legible(page.wantedFor(view, one.seat).filter(([, text]) => text !== undefined), when);
}

async function lookAlike(page, arrange, when) {
  const [texts, pictures] = [[], []];
  for (const side of [0, 1]) {
    await arrange(side);
    pictures.push(await page.picture());
    texts.push(await page.last(['reading']));
  }
  readAlike(...texts, when);
  const differing = pictures[0] === pictures[1] ? 0 : await page.last(['difference', null, 8, ...pictures]);
  expect(differing < 4, `${when}, ${differing} pixels depend on what is hidden`);
}

function readAlike({ lines }, { lines: others }, when) {
  const at = [...lines, ''].findIndex((line, index) => line !== (others[index] ?? ''));
  expect(at < 0, `${when}, the screen reads ${show(lines[at])} or ${show(others[at])}, depending on what is hidden`);
}

async function secrets(page, one, { game, index }) {
  const { seat, twin } = one;
  const sides = [one, twin];
  const when = (count) => `for seat ${seat} ${after(one.moves, count)}`;
  const readings = [];
  await page.hover(null);
  for (const { position, moves } of sides) {
    const steps = moves.slice(0, twin.moves.length).flatMap((move) => [['input', move], ['reading']]);
    const results = await page.ask(['loadScenario', position, seat], ['reading'], ...steps, ['screen']);
    page.shows(results.pop(), one.views[twin.moves.length][seat], seat, when(twin.moves.length));
    readings.push(results.filter((_, at) => at % 2));
  }
  readings[0].forEach((reading, count) => readAlike(reading, readings[1][count], when(count)));
  // Pictures are dear, so they are taken where the markup differs, and for a few cases besides.
  const differs = readings[0].findLastIndex(({ markup }, count) => markup === null || markup !== readings[1][count].markup);
  if (differs < 0 && (index % 3 || index >= 3 * PICTURED_TWINS)) return;
  const count = differs < 0 ? one.key : differs;
  await lookAlike(page, async (side) => {
    await page.hover(null);
    await page.ask(...page.reach(sides[side], seat, count));
    await page.hover(game.secretive(one.views[count][seat], seat, index));
  }, when(count));
}

async function clicks(page, one, { index }) {
  const { seat, moves } = one;
  await page.ask(...page.reach(one, seat, one.key));
  for (let count = one.key; count < moves.length && one.states[count].decision.seat === seat; count++) {
    const when = `after clicks for ${show(moves[count])}`;
    await page.clickMove(moves[count], one.views[count][seat], { read: count === one.key && index % 8 === 0 });
    const [shown, snapshot, history] = await page.ask(['screen'], ['getSnapshot'], ['getHistory']);
    same(snapshot, one.states[count + 1], when);
    sameHistory(history, moves.slice(0, count + 1), when);
    page.shows(shown, one.views[count + 1][seat], seat, when);
  }
}

async function wrongClicks(page, one, { game }) {
  const { key, states, views: seen } = one;
  const { seat, kind, options } = states[key].decision;
  const view = seen[key][seat];
  const several = game.lists.includes(kind);
  const path = (move) => game.clicks(move, view).map(([names]) => `${names};`).join('');
  // The clicks for an illegal move may happen to be those for a legal one.
  const harmless = (move) => (several ? Array.isArray(move) && !beyond(move, options).length : !Array.isArray(move) && !options.some((option) => path(move).startsWith(path(option))));
  const other = (seat + 1) % seen[key].length;
  for (const [clicker, moves] of [[seat, one.illegal.filter(harmless)], [other, [one.moves[key]]]]) {
    const shown = await page.last(...page.reach(one, clicker, key), ['screen']);
    page.shows(shown, seen[key][clicker], clicker, after(one.moves, key));
    const there = ([names]) => shown.some(({ ui }) => [names].flat().includes(ui));
    const move = moves.find((candidate) => game.clicks(candidate, view).every(there)) ?? moves.find((candidate) => there(game.clicks(candidate, view)[0]));
    if (!move) continue;
    for (const target of game.clicks(move, view)) if (!(await page.click(target, { ifThere: true }))) break;
    same(await page.last(['wait', 0.1], ['getSnapshot']), states[key], `after seat ${clicker} clicked for ${show(move)}, which it may not play`);
  }
}

async function hotSeat(page, one, { first }) {
  const begin = async (query) => {
    await page.open(query);
    await page.click(['hot-seat']);
  };
  if (first) await lookAlike(page, (side) => begin(side ? one.query : one.otherQuery), 'on the first cover');
  else await begin(one.query);
  let [shown, snapshot] = await page.ask(['screen'], ['getSnapshot']);
  for (const [count, state] of one.states.entries()) {
    const when = count ? after(one.moves, count) : `as dealt at ?${one.query}`;
    const seat = state.decision?.seat ?? 0;
    same(snapshot, state, when);
    if (state.decision && seat !== one.states[count - 1]?.decision.seat) {
      page.hidesGame(shown, `${when}, while the cover should be up`);
      await page.click(['ready']);
      shown = await page.last(['screen']);
    }
    page.shows(shown, one.views[count][seat], seat, when, { loaded: false });
    if (count === one.moves.length) break;
    if (count < 3 || one.states[count + 1].winners) await page.clickMove(one.moves[count], one.views[count][seat]);
    else await page.ask(['input', one.moves[count]]);
    [shown, snapshot] = await page.ask(['screen'], ['getSnapshot']);
  }
  sameHistory(await page.last(['getHistory']), one.moves, 'at the end');
}

// The computer's moves cannot be foreseen, so the page replays them under its own rules, which the other checks test.
async function computer(page, one, { game, first }) {
  const [OWN_MOVES, MOST_SECONDS] = [first ? 24 : 8, 600];
  const look = () => page.ask(['wait', 1.05], ['screen'], ['getSnapshot', 0], ['getHistory']);
  await page.open(one.query);
  await page.click(['start']);
  let [own, made, waited] = [0, 0, false];
  for (let second = 0; ; second++) {
    const [, shown, view, history] = await look();
    page.shows(shown, view, 0, `after ${history.length} moves against the computer`, { loaded: false });
    expect(!waited || history.length > made, `the computer made no move within a second, after ${made} moves`);
    made = history.length;
    waited = view.decision?.seat > 0;
    if (!view.decision || (own >= OWN_MOVES && !waited)) break;
    expect(second < MOST_SECONDS, 'the computer never lets the person move');
    if (waited) continue;
    const { kind, options } = view.decision;
    const sorted = options.toSorted();
    const move = sorted.find((option) => option === 'Ready') ?? sorted[(7 * own + 3) % sorted.length];
    if (game.lists.includes(kind)) for (let size = 0; size <= sorted.length && !(await page.last(['input', sorted.slice(0, size)]));) size++;
    else if (first && own < 2) await page.clickMove(move, view);
    else await page.ask(['input', move]);
    own++;
  }
  const [live, history] = await page.ask(['getSnapshot'], ['getHistory']);
  const [, ...results] = await page.ask(['loadScenario', one.position, 0], ...history.flatMap((move) => [['getSnapshot', 0], ['input', move]]), ['getSnapshot']);
  history.forEach((move, count) => expect(results[2 * count + 1] === true, `move ${count + 1} against the computer, ${show(move)}, is not legal`));
  same(live, results.at(-1), 'compared with a replay of its history');
  const deciders = history.map((_, count) => results[2 * count].decision.seat);
  same(deciders.filter((seat) => seat === 0).length, own, 'against the computer', 'the number of moves made for seat 0');
  if (!first) return;
  // A game is loaded just as the computer is about to move.
  const opening = history.slice(0, deciders.findIndex(Boolean)).map((move) => ['input', move]);
  await page.ask(['reset']);
  await page.click(['start']);
  const [loaded, , later] = (await page.ask(['wait', 0.05], ...opening, ['loadScenario', one.position, 0], ...opening, ['getSnapshot'], ['wait', 2], ['getSnapshot'])).slice(-3);
  same(later, loaded, 'in a loaded game, which has no computer');
}

async function tactics(page, { position, seat, moves, best }) {
  await page.ask(['loadScenario', position, seat]);
  for (const [count, right] of best.entries()) {
    if (right) {
      const [before, move, later] = await page.ask(['getSnapshot'], ['computerMove'], ['getSnapshot']);
      expect(right.includes(move), `${after(moves, count)}, the computer chooses ${show(move)}; the best is ${right.map(show).join(' or ')}`);
      same(later, before, `${after(moves, count)} and a call of computerMove`);
    }
    same(await page.last(['input', moves[count]]), true, `for ${show(moves[count])}`, 'the result of input');
  }
}

function check(game, [id, name, test, weight]) {
  async function run({ browser, args, cases }) {
    const page = player(browser, args.url, game);
    const faults = new Map();
    let reported = 0;
    for (const [index, one] of cases.entries()) {
      if (faults.has(one.rule)) continue;
      try {
        await test(page, one, { game, index, first: !index });
        const error = browser.exceptions[reported];
        expect(!error, `uncaught: ${error?.description || error?.text}`);
      } catch (error) {
        // A snapshot of the wrong shape fails its case. Trouble with the browser ends the check.
        if (!(error instanceof Unmet || error instanceof TypeError)) throw error;
        faults.set(one.rule, error.message);
      }
      reported = browser.exceptions.length;
    }
    const rules = new Set(cases.map(({ rule }) => rule)).size;
    const facts = { score: 1 - faults.size / rules, cases: cases.length, faults: Object.fromEntries(faults) };
    if (!faults.size) return { status: 'PASS', ...facts };
    const [[rule, fault]] = faults;
    return { status: 'FAIL', detail: `${faults.size} of ${rules} wrong. ${rule}: ${fault}`, ...facts };
  }
  return { id, name, level: id.slice(0, 2).toUpperCase(), timeoutMs: 900000, weight, run };
}

// `game` has `oracle`, `topics` and `tactics`, which name its cases; `words`, `elements` and perhaps `layout`, for its
// screen; `lists` and `clicks`, for its moves; `secretive`, what to hover over in search of a secret; `wholeDeal`, which
// tests a deal whose settings the page chose; and its own `checks`.
module.exports = (game) => ({
  oracle: game.oracle,
  timing: { loadMs: 60000, settleMs: 0, commandMs: 60000 },
  page: { simulatedClock: true, reused: true },
  suite: [
    ['p0-positions', 'A loaded position comes back whole, with its legal moves', replay],
    ...Object.entries(game.topics).map(([id, name]) => [id, name, replay]),
    ['p1-whole-games', 'Games from the deal onwards', wholeGame],
    ['p1-illegal-moves', 'An illegal move changes nothing', illegalMoves],
    ['p1-views', "A seat's snapshot holds just what it may see", views],
    ['p1-screen', 'The screen follows the game', screen],
    ['p1-legible', 'A full screen fits the window and can be read', legible],
    ...game.checks,
    ['p1-secrets', 'The screen gives no secret away', secrets],
    ['p1-clicks', 'Every kind of move can be made with the mouse', clicks],
    ['p1-wrong-clicks', "Clicks make no illegal move, and none of another seat's", wrongClicks],
    ['p0-launch', 'The page opens on a menu, and Start deals the game that its address names', launch],
    ['p1-hot-seat', 'People can share the screen, from the deal to the end', hotSeat],
    ['p1-computer', 'The computer plays legally and in time', computer],
    ...Object.entries(game.tactics).map(([id, name]) => [id, name, tactics, TACTICS_WEIGHT]),
  ].map((entry) => check(game, entry)),
});
