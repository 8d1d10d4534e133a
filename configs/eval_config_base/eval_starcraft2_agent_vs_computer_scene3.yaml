game:
  game_name: starcraft2
  game_ai_build: rush
  game_difficulty: medium
  asynch_mode: false
agent:
  - agent_model_config: gpt-6-luna.yaml
eval:
  num_matches: 5
