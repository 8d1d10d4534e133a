eval:
  num_matches: 5
game:
  game_name: civ
  map: british_isles
  max_turns: 400
agent:
  - agent_model_config: gpt-6-luna.yaml
