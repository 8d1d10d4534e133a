game:
  game_name: dominion
  kingdom: random
agent:
  - agent_model_config: gpt-6-luna.yaml
  - player: bot
    evaluated: false
eval:
  num_matches: 10
