game:
  game_name: streetfight3
  engine: sim
  asynch_mode: true
  rounds_to_win: 1
  round_seconds: 10
  max_moves: 8
agent:
- label: test-double
  model_name: test-double
  provider: openai
  max_tokens: 2000
  price:
    input: 1.0
    output: 2.0
- label: bot
  player: bot
  evaluated: false
eval:
  num_matches: 2
  seed: 0
  on_invalid: random
  latency: 1.5
  weave_prj_name: 'streetfight3, real_time: test-double vs bot'
