# Street Fighter III on the simulator, paused for each reply.
game:
  game_name: streetfight3
  engine: sim
  asynch_mode: false
agent:
  - agent_model_config: gpt-6-luna.yaml
  - player: bot
    evaluated: false
eval:
  num_matches: 10
