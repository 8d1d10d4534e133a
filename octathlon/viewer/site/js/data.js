"use strict";
// Data by key: from the server, or in a written report from a script, since a page on disk may not fetch.

const Data = (() => {
  const KEPT = 40;
  const served = "served" in document.documentElement.dataset;
  const cache = new Map();
  const awaited = new Map();

  async function ask(path, options) {
    const response = await fetch(path, options);
    if (!response.ok) throw new Error(`The server answered ${response.status}: ${await response.text()}`);
    const value = await response.json();
    if (value.error) throw new Error(value.error);
    return value;
  }

  const post = (path, body = {}) =>
    ask(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

  async function fromScript(key) {
    const script = document.createElement("script");
    const packed = await new Promise((resolve, reject) => {
      awaited.set(key, resolve);
      script.onload = script.onerror = () => {
        script.remove();
        reject(new Error(`The file data/${key}.js of this report is missing or damaged. Write the report again.`));
      };
      script.src = `data/${key}.js`;
      document.head.append(script);
    });
    const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  }

  function arrive(key, packed) {
    awaited.get(key)?.(packed);
    awaited.delete(key);
  }

  function get(key) {
    const promise = cache.get(key) ?? (served ? ask(`data/${key}`) : fromScript(key));
    cache.delete(key);
    cache.set(key, promise);
    promise.catch(() => cache.delete(key));
    if (cache.size > KEPT) cache.delete(cache.keys().next().value);
    return promise;
  }

  /** For data that may have changed although no match has. */
  const latest = (key) => (served ? ask(`data/${key}`) : get(key));

  const forget = () => cache.clear();

  return { served, ask, post, get, latest, forget, arrive };
})();
