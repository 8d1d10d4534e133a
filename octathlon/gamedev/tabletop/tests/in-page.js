// What the checks do inside the page. It is sent with each call, and is never given an expected snapshot.
module.exports = function inPage() {
  const SMALLEST_TEXT = 7.5;
  const FAINTEST = 28; // Of 255, in the pixel of a letter that differs most from what is behind it.
  const uiOf = (element) => element.dataset.ui.trim();
  const visible = (element) => element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  const boxOf = (part) => { const { x, y, width, height } = part.getBoundingClientRect(); return { x, y, width, height }; };
  const displayed = () => [...document.querySelectorAll('[data-ui]')].filter((one) => visible(one) && boxOf(one).width * boxOf(one).height > 0);
  const named = (names) => displayed().filter((element) => names.includes(uiOf(element)));
  const plain = (text) => text.toLowerCase().replace(/[\s\u00ad\u200b]/g, '').replace(/\u2019/g, "'");
  const centre = ({ x, y, width, height }) => [x + width / 2, y + height / 2];
  const holds = (box, [x, y]) => x > box.x && x < box.x + box.width && y > box.y && y < box.y + box.height;

  async function settle() {
    await __clock.frames(2);
    if (document.getAnimations().some((one) => one.playState === 'running' && one.playbackRate)) await __clock.paint();
  }

  // Each place in `element` that spells `text`, as a list of letters. Without `text`, any letter will do.
  function spellings(element, text) {
    const letters = [];
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode());) {
      if (!visible(node.parentElement)) continue;
      for (const { 0: letter, index } of node.data.matchAll(/./gsu)) {
        if (!plain(letter)) continue;
        const range = new Range();
        range.setStart(node, index);
        range.setEnd(node, index + letter.length);
        const box = [...range.getClientRects()].at(-1);
        if (box) letters.push({ node, letter: plain(letter), box });
      }
    }
    if (text === null) return letters.map((letter) => [letter]);
    const wanted = [...plain(String(text).replace(/^-/, ''))];
    return letters.map((_, at) => letters.slice(at, at + wanted.length)).filter((run) => wanted.every((letter, at) => run[at]?.letter === letter));
  }

  const textsOf = (wanted) => displayed().flatMap((element) => {
    const entry = wanted.find(([ui]) => ui === uiOf(element));
    return entry ? [{ ui: entry[0], runs: spellings(element, entry[1]) }] : [];
  });

  async function pixels(png) {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (byte) => byte.charCodeAt(0))]));
    const pen = new OffscreenCanvas(image.width, image.height).getContext('2d', { willReadFrequently: true });
    pen.drawImage(image, 0, 0);
    return pen.getImageData(0, 0, image.width, image.height);
  }

  // How many pixels in `box` differ between two pictures by `least` or more.
  function differing(one, other, box, least) {
    let count = 0;
    for (let y = Math.max(0, Math.floor(box.y)); y < Math.min(one.height, box.y + box.height); y++) {
      for (let x = Math.max(0, Math.floor(box.x)); x < Math.min(one.width, box.x + box.width); x++) {
        const at = 4 * (y * one.width + x);
        const gap = (channel) => Math.abs(one.data[at + channel] - other.data[at + channel]);
        count += Math.max(gap(0), gap(1), gap(2)) >= least;
      }
    }
    return count;
  }

  const ERASING = `[data-erased] { -webkit-text-fill-color: transparent !important; -webkit-text-stroke-color: transparent !important; text-shadow: none !important; }
    :is(text, tspan)[data-erased] { fill: transparent !important; stroke: transparent !important; } [data-erased=background] { background: none !important; }`;

  const tools = {
    wait: (seconds) => __clock.frames(Math.ceil(60 * seconds)),
    async paint() {
      await __clock.frames(2);
      await __clock.paint();
    },
    async screen() {
      await settle();
      return displayed().map((element) => ({ ui: uiOf(element), text: element.innerText ?? element.textContent, box: boxOf(element) }));
    },
    // Where to click the `copy`th element with one of these names.
    async locate(names, copy) {
      await settle();
      const element = named(names)[copy];
      if (!element) return null;
      for (const block of ['nearest', 'center']) {
        element.scrollIntoView({ block, inline: block, behavior: 'instant' });
        if (element.contains(document.elementFromPoint(...centre(boxOf(element))))) break;
      }
      return centre(boxOf(element));
    },
    // All that can be read, and the markup. Pages with the same markup and no canvas look the same.
    async reading() {
      await settle();
      const all = [...document.querySelectorAll('body *')];
      const tips = all.filter(visible).flatMap((one) => [one.getAttribute('title'), one.getAttribute('aria-label'), one.querySelector(':scope > title')?.textContent]);
      const opaque = all.some((one) => one.shadowRoot || one.localName === 'canvas');
      const markup = all.filter((one) => one.parentElement === document.body && one.localName !== 'script').map((one) => one.outerHTML);
      return { lines: [document.title, ...document.body.innerText.split('\n'), ...tips.filter(Boolean)], markup: opaque ? null : markup.join('') };
    },
    // The words on a card, in its tooltips and in the styles' own content. `ui` may be only a part of the card.
    wordsOn(ui) {
      let [card] = named([ui]);
      const alike = `[data-ui^="${ui.split(' ')[0]} "]`;
      while (card.parentElement.querySelectorAll(alike).length === 1) card = card.parentElement;
      const parts = [card, ...card.querySelectorAll('*')];
      const generated = (part) => ['::before', '::after'].map((side) => getComputedStyle(part, side).content);
      return parts.flatMap((part) => [part.title, ...generated(part), ...[...part.childNodes].map((node) => node.data)]).join(' ');
    },
    // Makes the wanted texts transparent, or shows them again, so that two pictures tell which letters can be seen.
    erase(wanted) {
      for (const element of document.querySelectorAll('[data-erased]')) delete element.dataset.erased;
      document.querySelector('style[data-erasing]')?.remove();
      if (wanted.length) document.head.insertAdjacentHTML('beforeend', `<style data-erasing>${ERASING}</style>`);
      for (const { node } of textsOf(wanted).flatMap(({ runs }) => runs.flat())) {
        node.parentElement.dataset.erased ??= 'text';
        for (let around = node.parentElement; around; around = around.parentElement) {
          if (getComputedStyle(around).backgroundClip === 'text') around.dataset.erased = 'background';
        }
      }
    },
    async illegible(wanted, ...pictures) {
      const [drawn, erased] = await Promise.all(pictures.map(pixels));
      const taken = [];
      const all = (run, test) => run.every((letter) => test(letter) || letter.letter === "'");
      for (const { ui, runs } of textsOf(wanted)) {
        const large = runs.filter((run) => all(run, ({ box }) => Math.max(box.width, box.height) >= SMALLEST_TEXT));
        if (!large.length) return `the text of \`${ui}\` is missing, or under 8 pixels high`;
        const alone = ({ node, box }) => !taken.some((other) => other.node !== node && holds(other.box, centre(box)));
        const seen = large.find((run) => all(run, (letter) => alone(letter) && differing(drawn, erased, letter.box, FAINTEST)));
        if (!seen) return `the text of \`${ui}\` is covered, cut off or too faint`;
        taken.push(...seen);
      }
      return null;
    },
    async difference(box, least, ...pictures) {
      const [one, other] = await Promise.all(pictures.map(pixels));
      return differing(one, other, box ?? { x: 0, y: 0, width: one.width, height: one.height }, least);
    },
  };

  // Each call names one of these tools or a method of the game. A result is copied before the next call can change it.
  return async (calls) => {
    const results = [];
    for (const [name, ...args] of calls) {
      try {
        const value = await (tools[name] ? tools[name](...args) : __clock.settled(window.__gameTest[name](...args)));
        results.push(JSON.stringify(value) ?? '"undefined"');
      } catch (error) {
        return JSON.stringify({ threw: `${name} threw ${error}` });
      }
    }
    return `[${results}]`;
  };
};
