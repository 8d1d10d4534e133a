game:
  game_name: diplomacy
  max_years: 1
  stop_after_years: 0
  press_rounds: 0
  winter_press: false
  message_length: 600
  memory: 40
  summaries: false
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
- label: bot
  player: bot
  evaluated: false
- label: bot
  player: bot
  evaluated: false
- label: bot
  player: bot
  evaluated: false
- label: bot
  player: bot
  evaluated: false
- label: bot
  player: bot
  evaluated: false
eval:
  num_matches: 2
  seed: 0
  on_invalid: random
  weave_prj_name: 'diplomacy, no_press_1y: test-double vs bot'
