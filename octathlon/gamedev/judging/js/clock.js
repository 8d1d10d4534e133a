// Runs before a page's own scripts, for a suite that asks for it. Time then passes only in `__clock.frames`, and chance
// depends only on the time, so that the same input gives the same game on any machine and under any load.
(() => {
  const EPOCH = Date.UTC(2030, 0, 1);
  const realFrame = window.requestAnimationFrame.bind(window);
  const timers = new Map();
  let requests = new Map();
  let due = new Map();
  let now = 1000;
  let ids = 0;
  let chance = 0;
  let drawing = true;
  let early = false;
  let stale = false;

  performance.now = () => now;
  Object.defineProperty(Event.prototype, 'timeStamp', { get: () => now });
  Date.now = () => EPOCH + Math.floor(now);
  window.Date = new Proxy(Date, { construct: (Real, given, As) => Reflect.construct(Real, given.length ? given : [Date.now()], As) });
  Math.random = () => {
    chance = (chance + 0x9e3779b9) | 0;
    let bits = Math.imul(chance ^ (chance >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  };

  const timer = (repeats) => (callback, delay, ...args) => {
    const wait = Math.max(1, delay | 0);
    timers.set(++ids, { at: now + wait, every: repeats && Math.max(4, wait), run: () => callback(...args) });
    return ids;
  };
  window.setTimeout = timer(false);
  window.setInterval = timer(true);
  window.clearTimeout = window.clearInterval = (id) => void timers.delete(id);
  window.requestAnimationFrame = (callback) => (requests.set(++ids, callback), ids);
  window.cancelAnimationFrame = (id) => void (requests.delete(id), due.delete(id));

  // Without a GPU, drawing is nearly all that a frame costs.
  const DRAWS = /^(clear|clearRect|(fill|stroke)(Rect|Text)?|putImageData|draw(Image|Arrays|Elements)(Instanced)?)$/;
  for (const { prototype } of [CanvasRenderingContext2D, WebGLRenderingContext, WebGL2RenderingContext]) {
    for (const name of Object.getOwnPropertyNames(prototype).filter((name) => DRAWS.test(name))) {
      const draw = prototype[name];
      prototype[name] = function (...args) {
        if (this.canvas.isConnected) {
          if (!drawing) return;
          const toWebGLScreen = this.getParameter?.(this.FRAMEBUFFER_BINDING) === null;
          if (toWebGLScreen && (stale = early)) return;
        }
        draw.apply(this, args);
      };
    }
  }

  async function promisesRun() {
    for (let turn = 0; turn < 8; turn++) await null;
  }

  async function call(callback) {
    try {
      callback(now);
    } catch (error) {
      reportError(error);
    }
    await promisesRun();
  }

  async function frame(ms) {
    const end = now + ms;
    for (;;) {
      let id, next;
      for (const [key, one] of timers) if (one.at <= end && !(next?.at <= one.at)) [id, next] = [key, one];
      if (!next) break;
      now = next.at;
      if (next.every) next.at += next.every;
      else timers.delete(id);
      await call(next.run);
    }
    now = end;
    chance = Math.imul(Math.round(now), 0x2c1b3c6d);
    [due, requests] = [requests, new Map()];
    for (const callback of due.values()) await call(callback);
  }

  const clock = (window.__clock = {
    // Lets `count` frames pass, at `rate` to a second. Unless `drawn`, nothing that they draw reaches the canvas.
    // If `drawn` is 'last', WebGL draws only the last frame, and the result says whether that left the picture stale.
    async frames(count, { rate = 60, drawn = true } = {}) {
      [drawing, stale] = [drawn, false];
      for (let n = 1; n <= count; n++) {
        early = drawn === 'last' && n < count;
        await frame(1000 / rate);
      }
      drawing = true;
      return stale;
    },
    // What `value` resolves to. Frames pass while it waits, since it may be waiting for one.
    async settled(value) {
      let pending = true;
      Promise.resolve(value).catch(() => {}).then(() => { pending = false; });
      await promisesRun();
      for (let n = 0; pending && n < 300; n++) await clock.frames(1);
      return value;
    },
    // Has the browser lay out and paint the page. CSS animations follow real time, so each is ended or held at its start.
    async paint() {
      for (const animation of document.getAnimations()) {
        if (Number.isFinite(animation.effect.getComputedTiming().endTime)) animation.finish();
        else Object.assign(animation, { playbackRate: 0, currentTime: 0 });
      }
      await new Promise((painted) => realFrame(() => scheduler.postTask(painted)));
    },
  });
})();
