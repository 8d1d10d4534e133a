# Standard rules: four evaluated powers against three scripted ones.
game:
  game_name: diplomacy
  max_years: 10
  press_rounds: 3
  summaries: true
agent:
  - agent_model_config: gpt-6-luna.yaml
    seat: [Austria, England, France, Germany]
  - player: bot
    seat: [Italy, Russia, Turkey]
    evaluated: false
eval:
  num_matches: 1
