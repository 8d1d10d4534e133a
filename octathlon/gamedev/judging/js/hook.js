// Runs before a page's own scripts, and counts what they do. Suites read these names, so they are fixed.
(() => {
  if (window.__l2) return;
  const plain = (value) => typeof value !== 'object';
  const unbox = (value) => {
    if (value === null || plain(value) || Array.isArray(value)) return value;
    if ([Boolean, Number, String].some((box) => value instanceof box)) return value.valueOf();
    const keys = Object.keys(value);
    const wrappers = { 1: ['value', '_value', 'val'], 2: ['value', '_value'] }[keys.length] ?? [];
    const inside = keys.filter((key) => wrappers.includes(key) && plain(value[key]));
    return inside.length === 1 ? value[inside[0]] : value;
  };
  const unboxAll = (value, depth = 0) => {
    if (value === null || plain(value) || Array.isArray(value) || depth > 4) return value;
    if (unbox(value) !== value) return unbox(value);
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, unboxAll(item, depth + 1)]));
  };
  const seen = (window.__l2 = {
    frameCount: 0, rafLastTs: 0, _rafErrCount: 0, _readyTs: Date.now(),
    keyListeners: 0, keyTypes: {}, mouseListeners: 0, mouseTypes: {},
    canvasContextTypes: {}, webglContextCount: 0,
    drawCalls: 0, fillRectCalls: 0, drawImageCalls: 0, clearCalls: 0, lastDrawTs: 0,
    __u: unbox, __d: unboxAll,
  });
  const tally = (table, key) => { table[key] = (table[key] ?? 0) + 1; };
  const wrap = (owner, name, around) => {
    const original = owner[name];
    owner[name] = function (...given) { return around((...args) => original.apply(this, args), ...given); };
  };

  wrap(EventTarget.prototype, 'addEventListener', (add, type, ...rest) => {
    const device = /^key(down|up|press)$/.test(type) ? 'key'
      : /^(click|wheel|(mouse|pointer)(down|move|up)|touch(start|move|end))$/.test(type) ? 'mouse' : null;
    if (device) {
      tally(seen, `${device}Listeners`);
      tally(seen[`${device}Types`], type);
    }
    return add(type, ...rest);
  });

  wrap(window, 'requestAnimationFrame', (request, callback) => request((time) => {
    seen.frameCount += 1;
    seen.rafLastTs = time;
    try {
      callback(time);
    } catch (error) {
      seen._rafErrCount += 1;
      throw error;
    }
  }));

  const COUNTERS = { clearRect: ['clearCalls'] };
  for (const name of ['fill', 'stroke', 'strokeRect', 'fillText', 'strokeText', 'putImageData']) COUNTERS[name] = ['drawCalls'];
  for (const name of ['fillRect', 'drawImage']) COUNTERS[name] = ['drawCalls', `${name}Calls`];
  for (const [name, counters] of Object.entries(COUNTERS)) {
    wrap(CanvasRenderingContext2D.prototype, name, (draw, ...args) => {
      for (const counter of counters) seen[counter] += 1;
      seen.lastDrawTs = performance.now();
      return draw(...args);
    });
  }

  wrap(HTMLCanvasElement.prototype, 'getContext', (get, type, ...rest) => {
    const kind = String(type ?? '').toLowerCase();
    tally(seen.canvasContextTypes, kind);
    const context = get(type, ...rest);
    if (context && kind.includes('webgl')) seen.webglContextCount += 1;
    return context;
  });
})();
