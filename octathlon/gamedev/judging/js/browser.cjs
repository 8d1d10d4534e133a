// `ctx.browser`, over a DevTools connection. Its events and errors match GameASG-Bench's, since verdicts rest on them.
const KEYS = { Space: ' ', ShiftLeft: 'Shift', ControlLeft: 'Control', Backquote: '`', Digit1: '1', Digit2: '2', Digit3: '3' };
for (const letter of 'wasdeqrfvxzc') KEYS[`Key${letter.toUpperCase()}`] = letter;

const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));

function largestCanvas() {
  const all = [...document.querySelectorAll('canvas')];
  if (!all.length) return null;
  const { width, height, clientWidth, clientHeight, id } = all.reduce((a, b) => (b.width * b.height > a.width * a.height ? b : a));
  return { width, height, cssW: clientWidth, cssH: clientHeight, id: id || '(no-id)', total_canvas_count: all.length };
}

module.exports = (cdp, { loadMs, afterLoadMs }) => {
  const key = (type) => async (code) => { await cdp.send('Input.dispatchKeyEvent', { type, code, key: KEYS[code] ?? code }); };
  const mouse = (type, x, y, more) => cdp.send('Input.dispatchMouseEvent', { type, x, y, modifiers: 0, ...more });
  const browser = {
    cdp,
    exceptions: [],
    consoleErrors: [],
    sleep,
    keyDown: key('keyDown'),
    keyUp: key('keyUp'),
    async init() {}, // The tab is set up before the suite sees it.
    async goto(url) {
      const loaded = new Promise((done) => cdp.on('Page.loadEventFired', done));
      await cdp.send('Page.navigate', { url });
      await Promise.race([loaded, sleep(loadMs)]);
      await sleep(afterLoadMs);
    },
    async eval(source) {
      const expression = `(function () {
        try { return ((value) => window.__l2?.__u ? window.__l2.__u(value) : value)((${source})); }
        catch (error) { return { __l2_err__: error.message }; }
      })()`;
      const { result, exceptionDetails } = await cdp.send('Runtime.evaluate', { expression, returnByValue: true, awaitPromise: true });
      return exceptionDetails ? { __l2_err__: exceptionDetails.text } : result?.value;
    },
    async holdKey(code, ms) {
      await browser.keyDown(code);
      await sleep(ms);
      await browser.keyUp(code);
    },
    async mouseMove(x, y, movementX = 0, movementY = 0) {
      await mouse('mouseMoved', x, y, { movementX, movementY });
    },
    async mouseClick(x, y) {
      if (![x, y].every(Number.isFinite)) throw new Error(`mouseClick needs finite coordinates, not ${x}, ${y}`);
      await mouse('mouseMoved', x, y);
      for (const type of ['mousePressed', 'mouseReleased']) await mouse(type, x, y, { button: 'left', clickCount: 1 });
    },
    getCanvasSize: () => browser.eval(`(${largestCanvas})()`),
    async canvasPixelHash() {
      const { data } = await cdp.send('Page.captureScreenshot', { format: 'png' }).catch(() => ({}));
      if (!data) return null;
      const middle = data.slice(Math.floor(data.length / 4), Math.floor(data.length * 0.75));
      let hash = 5381;
      for (let at = 0; at < middle.length; at += 7) hash = (Math.imul(hash, 33) + middle.charCodeAt(at)) | 0;
      return hash;
    },
  };
  return browser;
};
