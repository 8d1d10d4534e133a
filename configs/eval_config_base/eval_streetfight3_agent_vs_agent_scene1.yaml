# Street Fighter III on the simulator, in real time.
game:
  game_name: streetfight3
  engine: sim
  asynch_mode: true
agent:
  - agent_model_config: gpt-6-luna.yaml
  - player: bot
    evaluated: false
    latency: 1
eval:
  num_matches: 10
