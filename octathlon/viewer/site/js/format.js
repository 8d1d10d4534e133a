"use strict";
// Figures and names as the reader sees them.

const Format = (() => {
  const SERIES = 8;
  const EXACT_DIGITS = 100;
  const formats = {};

  /** Rounds as Python does, so that a page agrees with the commands: by the exact binary value, and a half to even. */
  function number(value, most = 0, least = 0) {
    if (value == null) return "–";
    const digits = { maximumFractionDigits: most, minimumFractionDigits: least };
    const format = (formats[[most, least]] ??= new Intl.NumberFormat("en", { ...digits, signDisplay: "negative", roundingMode: "halfEven" }));
    return format.format(value.toFixed(EXACT_DIGITS)).replace("-", "−");
  }
  const range = ({ low, high }, shown = number) => `${shown(low)} to ${shown(high)}`;
  const figure = (value) => number(value, Math.abs(value) >= 100 ? 0 : Math.abs(value) >= 10 ? 1 : 2);
  const percent = (share, digits = 0) =>
    share == null ? "–" : share > 0 && share < 0.001 ? "<0.1%" : `${number(100 * share, digits, digits)}%`;
  const seconds = (value) => (value == null ? "–" : `${number(value, ...(value < 10 ? [2, 2] : [0]))} s`);

  function dollars(amount) {
    if (amount == null) return "unknown";
    if (amount > 0 && amount < 0.0001) return "<$0.0001";
    return `$${number(amount, ...(amount > 0 && amount < 0.1 ? [4, 4] : [2, 2]))}`;
  }

  const clock = (time) =>
    time < 100 ? `${time.toFixed(1)} s` : `${Math.floor(time / 60)}:${`${Math.floor(time % 60)}`.padStart(2, "0")}`;
  const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : noun.endsWith("ch") ? "es" : "s"}`;
  const words = (name) => name.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());
  const colour = (index) => `var(--series-${index % SERIES})`;
  const seatColour = (seat) => `var(--seat-${seat}, ${colour(seat)})`;
  const game = (site, name) => (Object.hasOwn(site.games, name) ? site.games[name] : name);

  const pool = (site, name) => name.replace(/\w+/g, (word) => game(site, word));

  return { number, range, figure, percent, seconds, dollars, clock, counted, words, colour, seatColour, game, pool };
})();
