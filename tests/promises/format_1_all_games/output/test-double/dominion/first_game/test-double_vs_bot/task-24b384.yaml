game:
  game_name: dominion
  players: 2
  kingdom: first_game
  max_turns: 4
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
  weave_prj_name: 'dominion, first_game: test-double vs bot'
