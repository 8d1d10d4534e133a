game:
  game_name: stratego
  variant: barrage
  scene: random
  setups: null
  max_plies: 10
  max_quiet_plies: 200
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
  weave_prj_name: 'stratego, barrage_random: test-double vs bot'
