game:
  game_name: monopoly_deal
  players: 2
agent:
  - agent_model_config: gpt-6-luna.yaml
  - player: bot
    evaluated: false
eval:
  num_matches: 10
