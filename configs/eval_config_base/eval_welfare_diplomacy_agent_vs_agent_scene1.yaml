# Four evaluated powers against three scripted exploiters.
game:
  game_name: welfare_diplomacy
  max_years: 10
  press_rounds: 3
  summaries: true
agent:
  - agent_model_config: gpt-6-luna.yaml
    seat: [Austria, England, France, Germany]
  - player: exploiter
    seat: [Italy, Russia, Turkey]
    evaluated: false
eval:
  num_matches: 1
