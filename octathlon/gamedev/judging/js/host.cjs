// Loads a suite and lists it; then runs each check that it is asked to. It talks to Python in JSON lines on standard input and output.
const fs = require('fs');
const path = require('path');
const makeBrowser = require('./browser.cjs');

const write = process.stdout.write.bind(process.stdout);
const tell = (message, then) => write(`${JSON.stringify(message)}\n`, then);
process.stdout.write = process.stderr.write.bind(process.stderr);
const reason = (error) => String(error?.message ?? error);

function load(file) {
  // Not `require`, which would obey a package.json in some folder above the pack.
  const scope = { module: { exports: {} }, require: require('module').createRequire(file), __filename: file, __dirname: path.dirname(file) };
  scope.exports = scope.module.exports;
  require('vm').compileFunction(fs.readFileSync(file, 'utf8'), Object.keys(scope), { filename: file })(...Object.values(scope));
  const { suite, timing, page, oracle } = scope.module.exports;
  if (!Array.isArray(suite)) throw new Error('it should export an array named `suite`');
  return { suite, timing, page, oracle };
}

const waiting = new Map();
const listeners = new Map();
let calls = 0;
let browser;

function connect(commandMs) {
  return {
    send: (method, params = {}) => new Promise((resolve, reject) => {
      const call = ++calls;
      tell({ call, method, params });
      const timer = setTimeout(() => reject(new Error(`CDP timeout: ${method}`)), commandMs);
      waiting.set(call, ({ error, value }) => {
        clearTimeout(timer);
        waiting.delete(call);
        if (error) reject(new Error(`CDP error: ${error}`));
        else resolve(value);
      });
    }),
    on(event, listener) {
      if (!listeners.has(event)) tell({ listen: event });
      listeners.set(event, [...(listeners.get(event) ?? []), listener]);
    },
  };
}

// `spent` says that the check may have left work running, so that this process must take no other.
const abandon = (error) => tell({ verdict: { status: 'FAIL', detail: `exception: ${reason(error)}` }, spent: true });

async function run(check, { args, results, timing, cases, load }) {
  process.removeListener('uncaughtException', abandon).on('uncaughtException', abandon);
  for (const event of listeners.keys()) listeners.set(event, []);
  const afterLoadMs = Math.min(1500, timing.settleMs);
  browser = makeBrowser(connect(timing.commandMs), { loadMs: timing.loadMs, afterLoadMs });
  try {
    if (load) {
      await browser.goto(args.url);
      await browser.sleep(timing.settleMs - afterLoadMs);
    }
    await new Promise((sent) => tell({ started: true }, sent));
    const shared = { lastAutoReset: { ok: true, mode: load ? 'new-page' : 'same-page' } };
    tell({ verdict: (await check.run({ browser, args, results, shared, cases, log: console.error })) ?? null });
  } catch (error) {
    abandon(error);
  }
}

let loaded;
try {
  loaded = load(process.argv[2]);
  const checks = loaded.suite.map(({ id, level, name, timeoutMs, weight, run }) => {
    if (typeof run !== 'function') throw new Error(`the check ${id} needs a function named \`run\``);
    return { id, level, name: name ?? id, timeoutMs: timeoutMs || 30000, weight };
  });
  tell({ checks, timing: loaded.timing ?? {}, page: loaded.page ?? {}, oracle: loaded.oracle });
} catch (error) {
  tell({ broken: reason(error) });
}

require('readline').createInterface({ input: process.stdin })
  .on('close', () => process.exit())
  .on('line', (line) => {
    const message = JSON.parse(line);
    if ('run' in message) run(loaded.suite[message.run], message);
    else if ('call' in message) waiting.get(message.call)?.(message);
    else if ('list' in message) browser?.[message.list].push(message.entry);
    else for (const listener of listeners.get(message.event)) try { listener(message.params); } catch { /* The suite's own affair. */ }
  });
