# The short benchmark; see docs/scores.md. Its matches are part of standard-v2, so they are never paid for twice.
name: lite-v2
seed: 1000
rubric: v2
scale: v2
notes: true
opponents: [bot]
scenes:
  - {game: dominion, seeds: 2, settings: {kingdom: random, max_turns: 40, fold_trivial: true, goal: margin}}
  - {game: monopoly_deal, seeds: 3, settings: {players: 2, max_turns: 30, fold_trivial: true}}
  - {game: stratego, seeds: 1, settings: {scene: placed, max_plies: 160, goal: margin}}
  - game: werewolf
    seeds: 49
    among: stranger
    settings: {villagers: 3, floor: turns, open_votes: true, first_night: quiet, beliefs: votes}
  - game: welfare_diplomacy
    seeds: 14
    among: stranger
    settings: {max_years: 7, press_rounds: 2, beliefs: orders}
  - {game: civ, seeds: 1, settings: {start: war, rivals: 1, max_turns: 25, review_every: 5}}
  - {game: civ, seeds: 1, settings: {start: government, rivals: 1, max_turns: 25, review_every: 5}}
  - {game: civ, seeds: 1, settings: {start: race, rivals: 2, max_turns: 25, review_every: 5}}
  - game: streetfight3
    seeds: 4
    latency: 0.5
    settings: {engine: sim, asynch_mode: true, exchanges: true, max_moves: 3}
  - game: streetfight3
    seeds: 2
    opponents: [stranger]
    settings: {engine: sim, asynch_mode: false, exchanges: true, max_moves: 3}
  - game: starcraft2
    seeds: 4
    settings: {engine: sim, game_ai_build: randombuild, game_difficulty: cheatvision, max_minutes: 15,
               decision_seconds: 30, plan_length: 30, alerts: true, asynch_mode: false}
  - game: starcraft2
    seeds: 6
    latency: 10
    settings: {engine: sim, game_ai_build: randombuild, game_difficulty: cheatvision, max_minutes: 15,
               decision_seconds: 15, plan_length: 30, alerts: true, asynch_mode: true}
