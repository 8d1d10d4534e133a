# The second edition; see docs/scores.md. `python -m utils.anchors` measures the anchors and rewrites this file.
name: v2
abilities: {strategic_planning: 0.25, real_time_decision_making: 0.2, social_reasoning: 0.2, team_collaboration: 0.15, adaptive_learning: 0.2}
scenes:
- game: dominion
  version: 1
  settings: {kingdom: random, max_turns: 40, fold_trivial: true, goal: margin}
  opponent: bot
  seeds: 300
  metrics:
    WR:
      ability: adaptive_learning
      anchor: {random: 0.0, bot: 0.5, expert: 0.7917, worst: 0.0, spread: 0.208}
    lead:
      ability: adaptive_learning
      anchor: {random: -67.9183, bot: 0.0, expert: 9.365, worst: -108.0, spread: 9.7834}
- game: monopoly_deal
  version: 1
  settings: {players: 2, max_turns: 30, fold_trivial: true}
  opponent: bot
  seeds: 400
  metrics:
    WR:
      ability: strategic_planning
      anchor: {random: 0.0037, bot: 0.5, expert: 0.7488, worst: 0.0, spread: 0.2856}
- game: stratego
  version: 1
  settings: {scene: placed, max_plies: 160, goal: margin}
  opponent: bot
  seeds: 150
  metrics:
    lead:
      ability: strategic_planning
      anchor: {random: -97.71, bot: 0.0, expert: 36.04, worst: -148.0, spread: 29.0028}
- game: werewolf
  version: 2
  settings: {villagers: 3, floor: turns, open_votes: true, first_night: quiet, beliefs: votes}
  opponent: stranger
  one_seat: true
  seeds: 1400
  metrics:
    belief_score:
      ability: social_reasoning
      anchor:
        random: 0.0
        bot: 0.2604
        expert: 0.5345
        worst: -1.5777
        spread: 0.3621
        by_position: {Doctor: 0.2528, Seer: 0.3009, Villager: 0.2494}
        defined: 0.71
        shared_luck: 0.48
    cooperation:
      ability: team_collaboration
      anchor:
        random: 0.0711
        bot: 0.5358
        expert: 0.7532
        worst: -1.2167
        spread: 0.5697
        by_position: {Doctor: 0.4136, Seer: 0.8076, Villager: 0.3345, Werewolf: 0.7631}
        shared_luck: 0.38
    margin:
      ability: team_collaboration
      anchor:
        random: -0.1788
        bot: 0.1611
        expert: 0.3077
        worst: -1.0
        spread: 0.5172
        by_position: {Doctor: 0.189, Seer: 0.3525, Villager: 0.2761, Werewolf: -0.1209}
        shared_luck: 0.57
- game: welfare_diplomacy
  version: 2
  settings: {max_years: 7, press_rounds: 2, beliefs: orders}
  opponent: stranger
  one_seat: true
  seeds: 140
  metrics:
    belief_score:
      ability: social_reasoning
      anchor:
        random: 0.0
        bot: 0.1078
        expert: 0.1817
        worst: -0.3597
        spread: 0.1502
        by_position: {Austria: 0.1296, England: 0.1337, France: 0.1186, Germany: 0.0808, Italy: 0.1005, Russia: 0.104, Turkey: 0.0878}
        shared_luck: 0.14
    cooperation:
      ability: team_collaboration
      anchor:
        random: 0.0
        bot: 1.05
        expert: 1.5286
        worst: 0.0
        spread: 1.1588
        by_position: {Austria: 0.55, England: 1.3, France: 0.8, Germany: 1.1, Italy: 1.45, Russia: 1.25, Turkey: 0.9}
        shared_luck: 0.2
    margin:
      ability: strategic_planning
      anchor:
        random: 6.0
        bot: 14.6714
        expert: 18.9643
        worst: 1.0
        spread: 5.795
        by_position: {Austria: 9.7, England: 19.6, France: 16.5, Germany: 14.05, Italy: 14.45, Russia: 14.05, Turkey: 14.35}
        shared_luck: 0.27
- game: streetfight3
  version: 2
  settings: {engine: sim, asynch_mode: false, exchanges: true, max_moves: 3}
  opponent: stranger
  seeds: 150
  metrics:
    margin:
      ability: adaptive_learning
      anchor: {random: -0.6201, bot: 0.4285, expert: 0.6464, worst: -1.0, spread: 0.2904}
- game: streetfight3
  version: 2
  settings: {engine: sim, asynch_mode: true, exchanges: true, max_moves: 3}
  opponent: bot
  latency: 0.5
  seeds: 150
  metrics:
    margin:
      ability: real_time_decision_making
      anchor: {random: -0.651, bot: 0.0, expert: 0.3376, worst: -1.0, spread: 0.2685}
- game: starcraft2
  version: 2
  settings: {engine: sim, game_ai_build: randombuild, game_difficulty: cheatvision, max_minutes: 15, decision_seconds: 30,
    plan_length: 30, alerts: true, asynch_mode: false}
  one_seat: true
  seeds: 100
  metrics:
    margin:
      ability: adaptive_learning
      anchor:
        random: -0.8139
        bot: 0.3834
        expert: 0.5803
        worst: -0.9021
        spread: 0.376
        by_position: {seat0: 0.3834}
        shared_luck: 0.05
- game: starcraft2
  version: 2
  settings: {engine: sim, game_ai_build: randombuild, game_difficulty: cheatvision, max_minutes: 15, decision_seconds: 15,
    plan_length: 30, alerts: true, asynch_mode: true}
  one_seat: true
  latency: 10.0
  seeds: 100
  metrics:
    margin:
      ability: real_time_decision_making
      anchor:
        random: -0.8104
        bot: 0.0434
        expert: 0.4537
        worst: -0.8999
        spread: 0.3517
        by_position: {seat0: 0.0434}
        shared_luck: 0.13
- game: civ
  version: 2
  settings: {start: war, rivals: 1, max_turns: 25, review_every: 5}
  one_seat: true
  seeds: 60
  metrics:
    margin:
      ability: strategic_planning
      anchor:
        random: -118.3333
        bot: -0.6667
        expert: 3.45
        worst: -130.0
        spread: 19.2046
        by_position: {seat0: -0.6667}
        shared_luck: 0.59
- game: civ
  version: 2
  settings: {start: government, rivals: 1, max_turns: 25, review_every: 5}
  one_seat: true
  seeds: 60
  metrics:
    margin:
      ability: strategic_planning
      anchor:
        random: -34.35
        bot: 15.9667
        expert: 20.4667
        worst: -108.0
        spread: 8.1736
        by_position: {seat0: 15.9667}
        shared_luck: 0.4
- game: civ
  version: 2
  settings: {start: race, rivals: 2, max_turns: 25, review_every: 5}
  one_seat: true
  seeds: 60
  metrics:
    margin:
      ability: strategic_planning
      anchor:
        random: -31.9667
        bot: 5.8667
        expert: 6.9
        worst: -43.0
        spread: 6.029
        by_position: {seat0: 5.8667}
        shared_luck: 0.53
