"use strict";
// Rating against cost. Long names cannot stand among the points, so each point has a number, which a key explains.
// A player that costs nothing has no place on a logarithmic axis, and is a level line.

const CostChart = (() => {
  const { s } = Dom;
  const { canvas, text, faint, line, scale, ticks, width } = Figure;
  const MIDDLE = { "text-anchor": "middle" };
  const [LEFT, TOP, BADGE, ENTRY] = [64, 10, 8.5, 36];

  const isPaid = (rating) => rating.cost > 0;
  const detail = (rating) => `${Format.number(rating.elo)} Elo, ${isPaid(rating) ? `${Format.dollars(rating.cost)} a match` : "no cost"}`;

  /** Offsets from a point, the nearest first. Each turns from the last by the golden angle, so that they spread evenly. */
  const AROUND = Array.from({ length: 400 }, (_, index) => {
    const [reach, angle] = [2 * BADGE + index / 4, 2.4 * index - Math.PI / 4];
    return [reach * Math.cos(angle), reach * Math.sin(angle)];
  });

  /** A place for a point's number, within the plot and clear of all circles that are `taken`. */
  function freePlace([x, y], taken, right, bottom) {
    const places = AROUND.map(([across, down]) => [x + across, y + down]);
    const isInside = ([cx, cy]) => cx > LEFT + BADGE && cx < right - BADGE && cy > TOP && cy < bottom - BADGE;
    const isClear = ([cx, cy]) => taken.every(([tx, ty, radius]) => Math.hypot(tx - cx, ty - cy) > radius + BADGE + 1);
    return places.find((place) => isInside(place) && isClear(place)) ?? places[0];
  }

  function axes(x, y, [first, last], range, right, bottom) {
    const every = Math.ceil((last - first) / ((right - LEFT) / 70));
    return [
      line(LEFT, bottom, right, bottom, "var(--muted)"),
      ticks(...range, 5).map((at) => [line(LEFT, y(at), right, y(at)), faint(LEFT - 8, y(at), Format.number(at), { "text-anchor": "end" })]),
      Array.from({ length: last - first + 1 }, (_, index) => first + index).map((power, index) => [
        line(x(power), bottom, x(power), bottom + 4, "var(--muted)"),
        index % every === 0 && faint(x(power), bottom + 14, `$${Format.number(10 ** power, 10, power < 0 ? 2 : 0)}`, MIDDLE),
      ]),
      faint((LEFT + right) / 2, bottom + 34, "US dollars a match, on a log scale", MIDDLE),
      faint(8, bottom / 2, "Elo, with its 95% interval", { ...MIDDLE, transform: `rotate(-90 8 ${bottom / 2})` }),
    ];
  }

  function draw({ ratings }, { plotWidth = 520, keyBelow = false } = {}) {
    const shown = ratings.filter((rating) => !rating.calls || rating.cost != null);
    const [right, bottom] = [LEFT + plotWidth, Math.max(280, ENTRY * shown.length)];
    const powers = shown.filter(isPaid).map((rating) => Math.log10(rating.cost));
    const decades = [Math.floor(Math.min(...powers) - 0.1), Math.ceil(Math.max(...powers) + 0.1)];
    const range = Charts.span(shown.map((rating) => (isPaid(rating) ? rating : { low: rating.elo, high: rating.elo })));
    const [x, y] = [scale(...decades, LEFT + 10, right - 20), scale(...range, bottom, TOP)];
    const points = shown.map((rating) => [isPaid(rating) ? x(Math.log10(rating.cost)) : right, y(rating.elo), 4]);
    const [keyLeft, keyTop] = keyBelow ? [BADGE + 1, bottom + 66] : [right + 40, TOP + 6];
    const taken = [...points];

    function player(rating, index) {
      const [colour, [px, py], level] = [isPaid(rating) ? Format.colour(index) : "var(--muted)", points[index], keyTop + ENTRY * index];
      const place = freePlace([px, py], taken, right, bottom);
      const badge = (cx, cy) => [
        s("circle", { cx, cy, r: BADGE, fill: "var(--paper)", stroke: colour, "stroke-width": 1.5 }),
        text(cx, cy, `${index + 1}`, { ...MIDDLE, "font-size": 10 }),
      ];
      taken.push([...place, BADGE]);
      return {
        lines: [
          isPaid(rating)
            ? line(px, y(rating.low), px, y(rating.high), colour, { "stroke-opacity": 0.35, "stroke-width": 2 })
            : line(LEFT, py, right, py, colour, { "stroke-dasharray": "2 4" }),
          line(px, py, ...place, colour),
        ],
        labels: s(
          "a", { href: Route.to("player", { name: rating.player }) },
          isPaid(rating) && s("circle", { cx: px, cy: py, r: 4, fill: colour }),
          badge(...place),
          badge(keyLeft, level),
          text(keyLeft + 16, level - 1, Charts.named(rating)),
          faint(keyLeft + 16, level + 14, detail(rating), { "font-size": 11 }),
        ),
      };
    }
    const players = shown.map(player);
    const keyRight = keyLeft + 16 + Math.max(Charts.roomFor(shown), ...shown.map((rating) => width(detail(rating), 11)));
    return canvas(
      Math.max(right + 4, keyRight), Math.max(bottom + 44, keyTop + ENTRY * shown.length - 10), "Rating against cost",
      axes(x, y, decades, range, right, bottom),
      players.map(({ lines }) => lines),
      players.map(({ labels }) => labels),
    );
  }

  return { draw };
})();
