game:
  game_name: starcraft2
  engine: sim
  players: 1
  game_ai_build: macro
  game_difficulty: medium
  asynch_mode: false
  max_minutes: 2.0
  decision_seconds: 30
  plan_length: 10
  game_map: Ancient Cistern LE
  enemy_race: protoss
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
  weave_prj_name: 'starcraft2, macro_paused: test-double'
