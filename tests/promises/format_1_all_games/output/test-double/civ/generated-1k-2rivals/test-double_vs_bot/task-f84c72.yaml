game:
  game_name: civ
  map: generated
  map_size: 1
  rivals: 2
  ai_level: normal
  max_turns: 4
  review_every: 10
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
  weave_prj_name: 'civ, generated-1k-2rivals: test-double'
