eval:
  num_matches: 5
game:
  game_name: civ
  map: earth_small
  max_turns: 400
agent:
  - agent_model_config: gpt-6-luna.yaml
