"use strict";
// Every page, by the first part of its address.
//
// `draw` is given the address's `id` and `query`, the `site`, and a `signal` that says when the page has been left.
// `label` puts a page in the menu wherever `offered(site)` holds, and `under` names the entry to mark for one that has
// none. A `live` page is drawn again whenever the folder changes.

const Pages = {
  "": { draw: Leaderboard.page, label: "Leaderboard", live: true, offered: (site) => site.matches > 0 || !site.builds },
  matches: { draw: Matches.page, label: "Matches", live: true, offered: (site) => site.matches > 0 || !site.builds },
  player: { draw: Player.page, under: "" },
  puzzles: { draw: PuzzleList.page, label: "Puzzles", live: true, offered: (site) => Data.served || "puzzles" in site.games },
  puzzle: { draw: Puzzle.page, under: "puzzles" },

  builds: { draw: Gallery.page, label: "Builds", live: true, offered: (site) => site.builds > 0 },
  build: { draw: Build.page, under: "builds" },

  match: { draw: Replay.page, under: "matches" },

  play: { draw: Play.page, label: "Play", offered: () => Data.served },
};
