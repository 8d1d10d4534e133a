name: v2
abilities: {strategic_planning: 0.25, real_time_decision_making: 0.2, social_reasoning: 0.2, team_collaboration: 0.15, adaptive_learning: 0.2}
scenes:
- {game: dominion, version: 1, settings: {kingdom: random, max_turns: 40, fold_trivial: true}, opponent: bot, metrics: {lead: {ability: adaptive_learning}}}
