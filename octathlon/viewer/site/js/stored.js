"use strict";
// What the browser keeps between visits. This runs before the page is painted, so that a chosen theme never flashes.

const Stored = (() => {
  /** A browser may refuse storage to a page, and then nothing is kept. */
  const store = (area) => ({
    get(key) {
      try {
        return JSON.parse(window[area].getItem(`octathlon.${key}`));
      } catch {
        return null;
      }
    },
    set(key, value) {
      try {
        window[area].setItem(`octathlon.${key}`, JSON.stringify(value));
      } catch {}
    },
  });
  const [forGood, inThisTab] = [store("localStorage"), store("sessionStorage")];

  document.documentElement.dataset.theme = forGood.get("theme") ?? "";
  return { forGood, inThisTab };
})();
