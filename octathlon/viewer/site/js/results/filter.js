"use strict";
// Which matches an address asks for, in which order. What counts towards a figure is decided by the code that computed it.

const MatchFilter = (() => {
  const OUTCOMES = ["win", "draw", "loss"];
  const CAUSES = { cut_off: "Cut-off replies", refused: "Refusals", unreadable: "Unreadable replies", illegal: "Illegal moves", ambiguous: "Ambiguous replies" };
  const FAULTS = {
    invalid: ["Invalid replies", (player) => player.invalid],
    ...Object.fromEntries(Object.entries(CAUSES).map(([cause, text]) => [cause, [text, (player) => player.faults?.[cause]]])),
    fallbacks: ["Fallbacks or forfeits", (player) => player.fallbacks],
    none: ["None", (player) => player.invalid || player.fallbacks],
  };

  /** Whose outcome, faults and cost a row shows: the chosen player's, or else everyone's. */
  const subjects = (row, { player }) => (player ? row.players.filter(({ name }) => name === player) : row.players);
  const total = (players, key) => (players.some((one) => one[key] === null) ? null : players.reduce((sum, one) => sum + (one[key] ?? 0), 0));
  const cost = (row, query) => (query.player ? total(subjects(row, query), "total_cost") : row.cost);
  const decisions = (row, query) => (query.player ? total(subjects(row, query), "decisions") : row.decisions);

  /** A player that held several seats has the best of their outcomes, which is listed first. */
  const outcomeOf = (row, name) => row.players.find((player) => player.name === name)?.outcome;

  const SORTS = {
    game: (row) => `${row.game} ${row.scene}`,
    players: (row) => row.players.map((player) => player.name).join(" "),
    outcome: (row, query) => OUTCOMES.indexOf(subjects(row, query)[0]?.outcome),
    seed: (row) => row.seed,
    decisions,
    faults: (row, query) => total(subjects(row, query), "invalid") + total(subjects(row, query), "fallbacks"),
    cost: (row, query) => cost(row, query) ?? -1,
    time: (row) => row.time,
  };

  async function scored({ pool, player, ability }) {
    const data = await Data.get("scored");
    const { players, places } = Object.hasOwn(data.by_pool, pool) ? data.by_pool[pool] : data;
    const own = ([name, ids], index) => (player && name !== player ? [] : (places[index][ability] ?? []).map((at) => ids[at]));
    return new Set(players.flatMap(own));
  }

  /** In a one-seat game two players meet on a seed, each in a match of its own. */
  async function met({ pool, player, against }) {
    const pools = Object.entries(await Data.get("meetings")).filter(([key]) => !pool || key === pool);
    const fits = ({ players }) => players.includes(against) && (!player || players.includes(player));
    return new Set(pools.flatMap(([, pairs]) => pairs.filter(fits).flatMap((pair) => pair.matches)));
  }

  async function chosen({ rows, keys }, query) {
    const { player, against, outcome, faults } = query;
    const pool = keys.indexOf(query.pool);
    const [counted, meetings] = [query.ability && (await scored(query)), against && against !== player && (await met(query))];
    const hasFault = Object.hasOwn(FAULTS, faults) && FAULTS[faults][1];
    const kept = rows.filter((row) => {
      const players = subjects(row, query);
      return (
        (meetings ? meetings.has(row.id) : players.length > 0 && (!against || row.self_play)) &&
        (!query.pool || row.pools.includes(pool)) &&
        (!query.rated || !row.self_play) &&
        (!counted || counted.has(row.id)) &&
        (!query.game || row.game === query.game) &&
        (!query.scene || row.scene === query.scene) &&
        (!outcome || players.some(({ name }) => outcomeOf(row, name) === outcome)) &&
        (!hasFault || players.some(hasFault) === (faults !== "none"))
      );
    });
    const name = query.sort.replace("-", "");
    const [key, sign] = [SORTS[Object.hasOwn(SORTS, name) ? name : "time"], query.sort.startsWith("-") ? -1 : 1];
    return kept
      .map((row) => [key(row, query), row])
      .sort(([a], [b]) => sign * (a < b ? -1 : +(a > b)))
      .map(([, row]) => row);
  }

  return { OUTCOMES, FAULTS, subjects, total, cost, decisions, chosen };
})();
